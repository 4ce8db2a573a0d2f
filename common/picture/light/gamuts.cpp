#include "picture/light/gamuts.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// In CIE 1931.
struct Chromaticity {
  double x, y;

  /// X, Y and Z at a luminance of 1.
  std::array<double, 3> tristimulus() const { return {x / y, 1, (1 - x - y) / y}; }
};

constexpr Chromaticity kD65{0.3127, 0.3290};

/// Of red, green and blue.
std::array<Chromaticity, 3> cornersOf(ColourPrimaries primaries) {
  switch (primaries) {
    case ColourPrimaries::BT601_625:
      return {{{0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}}};
    case ColourPrimaries::BT601_525:
      return {{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}};
    case ColourPrimaries::BT2020:
      return {{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}};
    case ColourPrimaries::DisplayP3:
      return {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}};
    default:
      return {{{0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}}};
  }
}

/// Each primary is as bright as it takes for the three to add up to white.
Matrix3 toTristimulus(ColourPrimaries primaries) {
  const auto [red, green, blue] = cornersOf(primaries);
  const Matrix3 corners = transposeOf({red.tristimulus(), green.tristimulus(), blue.tristimulus()});
  const Matrix3 luminances = productOf(inverseOf(corners), transposeOf({kD65.tristimulus()}));
  return productOf(corners, {{{luminances[0][0], 0, 0}, {0, luminances[1][0], 0}, {0, 0, luminances[2][0]}}});
}

}  // namespace

Matrix3 gamutMap(ColourPrimaries to, ColourPrimaries from) {
  return productOf(inverseOf(toTristimulus(to)), toTristimulus(from));
}

}  // namespace ferry::inline FERRY_ABI::detail
