#include "support/test.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace ferry::test {

void requireOk(const Status& status, const char* file, int line) {
  if (!status.ok()) {
    ADD_FAIL_AT(file, line, status.toString());
  }
}

void checkFailure(const Status& status, ErrType type, std::initializer_list<std::string_view> words, const char* file,
                  int line) {
  const std::string message = status.toString();
  if (status.getType() != type) {
    ADD_FAIL_CHECK_AT(file, line, "expected a failure of type ", static_cast<int>(type), ", got: ", message);
    return;
  }
  for (const std::string_view word : words) {
    if (message.find(word) == std::string::npos) {
      ADD_FAIL_CHECK_AT(file, line, "'", std::string(word), "' is missing from: ", message);
    }
  }
}

void requireSameBytes(const Bytes& actual, const Bytes& expected, const char* file, int line) {
  REQUIRE(actual.size() == expected.size());
  if (actual != expected) {
    const auto [got, wanted] = std::ranges::mismatch(actual, expected);
    ADD_FAIL_AT(file, line, "byte ", got - actual.begin(), " of ", actual.size(), " is ", int{*got}, ", not ",
                int{*wanted});
  }
}

std::size_t openDescriptors() {
  return static_cast<std::size_t>(std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd")));
}

std::uint64_t Random::next() {
  state_ += 0x9E3779B97F4A7C15;
  std::uint64_t mixed = (state_ ^ state_ >> 30U) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ mixed >> 27U) * 0x94D049BB133111EB;
  return mixed ^ mixed >> 31U;
}

Bytes Random::bytes(std::size_t count) {
  Bytes result(count);
  for (std::size_t at = 0; at < count; at += 8) {
    const std::uint64_t word = next();
    std::memcpy(&result[at], &word, std::min<std::size_t>(8, count - at));
  }
  return result;
}

std::vector<TexelFormat> texelFormats() {
  std::vector<TexelFormat> formats(kTexelFormats.begin(), kTexelFormats.end());
  if (!take(Device{}.info()).capabilities.halfFloats) {
    std::erase_if(formats, [](TexelFormat format) { return format.type == ChannelType::F16; });
  }
  return formats;
}

}  // namespace ferry::test
