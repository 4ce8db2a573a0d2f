#include "runtime/tuning/tuning_format.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/hash.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kOpening = "{\n  \"format\": \"ferry-tuning\",";
constexpr std::string_view kFormat = "ferry-tuning";
constexpr int kVersion = 1;

/// One entry a line. The checksum is of this text, so it does not depend on how an editor has laid the file out.
std::string linesOf(const TuningEntries& entries) {
  std::string lines;
  for (const auto& [key, group] : entries) {
    const Json entry{{"backend", key.target.backend}, {"device", key.target.device}, {"driver", key.target.driver},
                     {"kernel", key.kernel},          {"size_class", key.sizeClass}, {"group", {group.x, group.y}}};
    lines += (lines.empty() ? "\n    " : ",\n    ") + entry.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return lines;
}

std::string checksumOf(std::string_view lines) { return fmt::format("{:016x}", stableHash(lines)); }

/// The library's own conversion would truncate, or overflow.
PotentialValue<int> countIn(const Json& value) {
  if (!value.is_number_unsigned() || !std::in_range<int>(value.get<std::uint64_t>())) {
    return invalid("it is corrupt: it has {} where a whole number belongs",
                   value.is_number() ? value.dump() : value.type_name());
  }
  return value.get<int>();
}

template <std::size_t Length>
PotentialValue<std::array<int, Length>> countsIn(const Json& list) {
  std::array<int, Length> counts{};
  for (std::size_t index = 0; index < Length; ++index) {
    FERRY_TRY_ASSIGN(counts[index], countIn(list.at(index)));
  }
  return counts;
}

PotentialValue<TuningEntries> entriesOf(const Json& cache) {
  if (!cache.contains("format") || cache["format"] != kFormat) {
    return invalid("it is not a tuning cache");
  }
  FERRY_TRY_ASSIGN(const int version, countIn(cache.at("version")));
  if (version != kVersion) {
    return version > kVersion ? failure(ErrType::UnsupportedAction, "its version, {}, is newer than this Ferry's, {}",
                                        version, kVersion)
                              : invalid("it is corrupt: there is no version {}", version);
  }
  TuningEntries entries;
  for (const Json& entry : cache.at("entries")) {
    FERRY_TRY_ASSIGN(const auto sides, countsIn<2>(entry.at("group")));
    FERRY_TRY_ASSIGN(const auto sizeClass, countsIn<3>(entry.at("size_class")));
    const GroupShape group{sides[0], sides[1]};
    if (!isValid(group)) {
      return invalid("it is corrupt: it has a group of {}x{}", group.x, group.y);
    }
    entries[{{entry.at("backend"), entry.at("device"), entry.at("driver")}, entry.at("kernel"), sizeClass}] = group;
  }
  if (cache.at("checksum") != checksumOf(linesOf(entries))) {
    return invalid("it is corrupt: its checksum does not match");
  }
  return entries;
}

}  // namespace

std::string formatTuning(const TuningEntries& entries) {
  const std::string lines = linesOf(entries);
  return fmt::format("{}\n  \"version\": {},\n  \"checksum\": \"{}\",\n  \"entries\": [{}\n  ]\n}}\n", kOpening,
                     kVersion, checksumOf(lines), lines);
}

PotentialValue<TuningEntries> parseTuning(std::string_view text) {
  if (text.size() > kMaxTuningBytes) {
    return invalid("it has {} bytes, and the limit is {}", text.size(), kMaxTuningBytes);
  }
  try {
    return entriesOf(Json::parse(text));
  } catch (const Json::exception& error) {
    return isMeantAsTuning(text) ? invalid("it is truncated or corrupt: {:.200}", error.what())
                                 : invalid("it is not a tuning cache in UTF-8");
  }
}

bool isMeantAsTuning(std::string_view text) {
  // Editors add byte order marks and space, and a crash may leave zeros.
  const auto compact = [](std::string_view part) {
    std::string kept(part.substr(0, 4 * kKiB));
    std::erase_if(kept, [](char byte) {
      return byte == '\0' || std::string_view(" \t\r\n\xEF\xBB\xBF").find(byte) != std::string_view::npos;
    });
    return kept;
  };
  const std::string start = compact(text);
  const bool endsThere = text.find_first_not_of('\0', 4 * kKiB) == std::string_view::npos;
  return start.starts_with(compact(kOpening)) || (endsThere && compact(kOpening).starts_with(start));
}

}  // namespace ferry::inline FERRY_ABI::detail
