// BT.2390 defines its curve on PQ signals, which would cost a kernel two more transfer functions for each pixel. From
// the knee to the peak it is smooth in stops, so the kernel gets a polynomial through a few of its points.

#include "picture/light/tone_curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace ferry::inline FERRY_ABI::detail {
namespace {

// The constants of SMPTE ST 2084.
constexpr double kM1 = 2610.0 / 16384;
constexpr double kM2 = 2523.0 / 32;
constexpr double kC1 = 3424.0 / 4096;
constexpr double kC2 = 2413.0 / 128;
constexpr double kC3 = 2392.0 / 128;

double pqOf(Nits light) {
  const double root = std::pow(light.value / kTopOfPq.value, kM1);
  return std::pow((kC1 + kC2 * root) / (1 + kC3 * root), kM2);
}

Nits nitsOf(double pq) {
  const double root = std::pow(pq, 1 / kM2);
  return {kTopOfPq.value * std::pow((root - kC1) / (kC2 - kC3 * root), 1 / kM1)};
}

/// From the highest power down.
using Polynomial = std::array<double, kernels::ToneTerms>;

/// Through Chebyshev's points between 0 and 1, by Newton's divided differences.
template <typename Function>
Polynomial polynomialThrough(const Function& function) {
  Polynomial points{};
  Polynomial differences{};
  for (std::size_t index = 0; index < points.size(); ++index) {
    points[index] = (1 - std::cos(std::numbers::pi * (static_cast<double>(index) + 0.5) / double{points.size()})) / 2;
    differences[index] = function(points[index]);
  }
  for (std::size_t order = 1; order < points.size(); ++order) {
    for (std::size_t index = points.size() - 1; index >= order; --index) {
      differences[index] = (differences[index] - differences[index - 1]) / (points[index] - points[index - order]);
    }
  }
  Polynomial terms{};
  for (std::size_t index = points.size(); index-- > 0;) {
    for (std::size_t term = 0; term < terms.size(); ++term) {
      terms[term] = (term + 1 < terms.size() ? terms[term + 1] : differences[index]) - points[index] * terms[term];
    }
  }
  return terms;
}

}  // namespace

kernels::ToneCurve toneCurveOf(Nits source, Nits display, Nits unit) {
  kernels::ToneCurve curve{};
  if (source.value <= display.value) {
    curve.knee = 0x1p20F;
    return curve;
  }
  const double peak = pqOf(source);
  const double top = pqOf(display);
  const double start = 1.5 * top - 0.5 * peak;
  const Nits knee = nitsOf(start);
  const double span = std::log2(source.value / knee.value);
  const Polynomial rise = polynomialThrough([&](double along) {
    // The standard's Hermite spline, which with its choice of knee is this cube.
    const double left = (peak - pqOf({knee.value * std::exp2(along * span)})) / (peak - start);
    return std::log2(nitsOf(top - (top - start) * left * left * left).value / knee.value) / along;
  });
  std::ranges::transform(rise, curve.rise, [](double term) { return static_cast<float>(term); });
  curve.knee = static_cast<float>(std::log2(knee.value / unit.value));
  curve.inverseSpan = static_cast<float>(1 / span);
  return curve;
}

}  // namespace ferry::inline FERRY_ABI::detail
