#pragma once

#include <cstddef>
#include <optional>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// a * b + c, or nothing if that overflows.
inline std::optional<std::size_t> checkedProduct(std::size_t a, std::size_t b, std::size_t c = 0) {
  std::size_t result = 0;
  if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result)) {
    return std::nullopt;
  }
  return result;
}

/// Whether `count` things from `first` on lie among `total`. Cannot overflow.
constexpr bool fits(std::size_t first, std::size_t count, std::size_t total) {
  return first <= total && count <= total - first;
}

template <typename T>
constexpr T divideRoundingUp(T value, T divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <typename T>
constexpr T roundUp(T value, T multiple) {
  return divideRoundingUp(value, multiple) * multiple;
}

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;
inline constexpr std::size_t kGiB = 1024 * kMiB;

}  // namespace ferry::inline FERRY_ABI::detail
