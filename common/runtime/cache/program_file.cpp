#include "runtime/cache/program_file.hpp"

#include <charconv>

#include "base/errors.hpp"
#include "base/hash.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

constexpr std::string_view kSignature = "ferry-program ";
constexpr int kProgramVersion = 1;

std::string firstLineFor(std::string_view body) {
  return fmt::format("{}{} {:016x}\n", kSignature, kProgramVersion, stableHash(body));
}

}  // namespace

std::string formatProgramFile(std::string_view key, std::string_view binary) {
  const std::string body = std::string(key).append(binary);
  return firstLineFor(body) + body;
}

PotentialValue<std::string_view> binaryInProgramFile(std::string_view file, std::string_view key) {
  if (!file.starts_with(kSignature)) {
    return invalid("it is not a cached program");
  }
  int version = 0;
  std::from_chars(file.begin() + kSignature.size(), file.end(), version);
  if (version > kProgramVersion) {
    return failure(ErrType::UnsupportedAction, "its format, {}, is newer than this Ferry's, {}", version,
                   kProgramVersion);
  }
  const std::string_view body = file.substr(file.find('\n') + 1);
  if (!file.starts_with(firstLineFor(body))) {
    return invalid("it is truncated or corrupt");
  }
  if (!body.starts_with(key)) {
    return invalid("it is for another source, device or driver");
  }
  return body.substr(key.size());
}

}  // namespace ferry::inline FERRY_ABI::detail
