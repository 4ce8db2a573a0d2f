#pragma once

#include <string>
#include <string_view>

#include <ferry/potential_value.hpp>

// A cached program is the line "ferry-program VERSION CHECKSUM", then the whole key, then the driver's binary.
namespace ferry::inline FERRY_ABI::detail {

std::string formatProgramFile(std::string_view key, std::string_view binary);
/// Part of `file`. A newer version is an UnsupportedAction.
PotentialValue<std::string_view> binaryInProgramFile(std::string_view file, std::string_view key);

}  // namespace ferry::inline FERRY_ABI::detail
