#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <ferry/potential_value.hpp>

// Cache files that several processes share.
namespace ferry::inline FERRY_ABI::detail {

/// Nothing if there is no such file.
PotentialValue<std::optional<std::string>> readFile(const std::string& path, std::size_t maxBytes);

/// Readers see the old contents or the new, never a part. It makes missing folders, and writes through a symbolic link.
Status writeAtomically(const std::string& path, std::string_view contents);

/// Runs `update` while no other thread or process runs one for a file in the same folder.
Status whileLocked(const std::string& path, const std::function<Status()>& update);

}  // namespace ferry::inline FERRY_ABI::detail
