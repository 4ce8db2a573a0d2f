#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// What the process's control groups allow it, as in a container: the tightest limits of its own group and all above.
struct Quotas {
  /// Rounded up.
  std::optional<std::size_t> cores{};
  std::optional<std::size_t> memoryBytes{};
  /// Counting as free the cached files that the kernel would drop first.
  std::optional<std::size_t> freeMemoryBytes{};
};

/// Reads both versions of the kernel's interface, from `proc` and `sys` under `root`.
Quotas readQuotas(const std::filesystem::path& root = "/");

}  // namespace ferry::inline FERRY_ABI::detail
