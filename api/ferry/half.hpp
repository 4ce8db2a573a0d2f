#pragma once

#include <cstdint>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI {

/// An IEEE half float, as a tensor's element.
struct Half {
  std::uint16_t bits;
};

/// The upper half of a float, as a tensor's element.
struct BFloat16 {
  std::uint16_t bits;
};

}  // namespace ferry::inline FERRY_ABI
