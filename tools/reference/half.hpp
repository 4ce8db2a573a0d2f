#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace ferry::test {

/// A half float's value, from the definition in IEEE 754.
inline double halfValue(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  }
  return bits >= 0x8000 ? -magnitude : magnitude;
}

inline double bfloatValue(std::uint16_t bits) { return double{std::bit_cast<float>(std::uint32_t{bits} << 16U)}; }

/// The bits of the least half that is not below a value from 0 to 65504.
inline std::uint16_t halfAtOrAbove(double value) {
  unsigned bits = 0x7FFF;
  for (unsigned bit = 0x4000; bit > 0; bit /= 2) {
    const auto lower = static_cast<std::uint16_t>(bits - bit);
    bits = lower >= 0x7C00 || halfValue(lower) >= value ? lower : bits;
  }
  return static_cast<std::uint16_t>(bits);
}

}  // namespace ferry::test
