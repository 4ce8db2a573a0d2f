#include "light.hpp"

#include <algorithm>
#include <cmath>

namespace ferry::test {
namespace {

using Three = std::array<double, 3>;

// SMPTE ST 2084.
constexpr double kPqM1 = 0.1593017578125;
constexpr double kPqM2 = 78.84375;
constexpr double kPqC1 = 0.8359375;
constexpr double kPqC2 = 18.8515625;
constexpr double kPqC3 = 18.6875;

double nitsOfPq(double signal) {
  const double root = std::pow(signal, 1 / kPqM2);
  return 10000 * std::pow(std::max(root - kPqC1, 0.0) / (kPqC2 - kPqC3 * root), 1 / kPqM1);
}

double pqOfNits(double nits) {
  const double root = std::pow(nits / 10000, kPqM1);
  return std::pow((kPqC1 + kPqC2 * root) / (1 + kPqC3 * root), kPqM2);
}

// BT.2100, table 5.
constexpr double kHlgA = 0.17883277;
constexpr double kHlgB = 0.28466892;
constexpr double kHlgC = 0.55991073;

double luminanceOf(const Three& light) { return 0.2627 * light[0] + 0.678 * light[1] + 0.0593 * light[2]; }

template <typename Function>
Three each(const Three& values, const Function& function) {
  return {function(values[0]), function(values[1]), function(values[2])};
}

Three nitsOfSignals(const Three& signals, TransferFunction transfer, double white) {
  switch (transfer) {
    case TransferFunction::BT709:
      return each(signals, [=](double e) { return white * std::pow(e, 2.4); });
    case TransferFunction::SRGB:
      return each(signals,
                  [=](double e) { return white * (e <= 0.04045 ? e / 12.92 : std::pow((e + 0.055) / 1.055, 2.4)); });
    case TransferFunction::PQ:
      return each(signals, nitsOfPq);
    case TransferFunction::HLG: {
      const Three scene =
          each(signals, [](double e) { return e <= 0.5 ? e * e / 3 : (std::exp((e - kHlgC) / kHlgA) + kHlgB) / 12; });
      return each(scene, [&](double light) { return 1000 * std::pow(luminanceOf(scene), 0.2) * light; });
    }
    default:
      return each(signals, [=](double e) { return white * e; });
  }
}

/// The light is from 0 to 1.
Three signalsOfLight(const Three& light, TransferFunction transfer) {
  switch (transfer) {
    case TransferFunction::BT709:
      return each(light, [](double l) { return std::pow(l, 1 / 2.4); });
    case TransferFunction::SRGB:
      return each(light, [](double l) { return l <= 0.0031308 ? 12.92 * l : 1.055 * std::pow(l, 1 / 2.4) - 0.055; });
    case TransferFunction::PQ:
      return each(light, [](double l) { return pqOfNits(10000 * l); });
    case TransferFunction::HLG:
      return each(light, [&](double l) {
        const double scene = l > 0 ? l * std::pow(luminanceOf(light), -0.2 / 1.2) : 0;
        return scene <= 1 / 12.0 ? std::sqrt(3 * scene) : std::min(kHlgA * std::log(12 * scene - kHlgB) + kHlgC, 1.0);
      });
    default:
      return light;
  }
}

/// BT.2390, section 5.4.1, with both blacks at zero.
double mappedNits(double nits, double sourcePeak, double displayPeak) {
  const double e = std::min(pqOfNits(nits) / pqOfNits(sourcePeak), 1.0);
  const double maxLum = pqOfNits(displayPeak) / pqOfNits(sourcePeak);
  const double ks = 1.5 * maxLum - 0.5;
  if (e < ks) {
    return nits;
  }
  const double t = (e - ks) / (1 - ks);
  const double spline = (2 * t * t * t - 3 * t * t + 1) * ks + (t * t * t - 2 * t * t + t) * (1 - ks) +
                        (-2 * t * t * t + 3 * t * t) * maxLum;
  return nitsOfPq(spline * pqOfNits(sourcePeak));
}

/// x, y and z of red, green and blue.
std::array<Three, 3> chromaticitiesOf(ColourPrimaries primaries) {
  constexpr std::array<std::array<double, 6>, 5> kCorners{{{0.64, 0.33, 0.30, 0.60, 0.15, 0.06},
                                                           {0.64, 0.33, 0.29, 0.60, 0.15, 0.06},
                                                           {0.63, 0.34, 0.31, 0.595, 0.155, 0.07},
                                                           {0.708, 0.292, 0.17, 0.797, 0.131, 0.046},
                                                           {0.68, 0.32, 0.265, 0.69, 0.15, 0.06}}};
  const auto [xr, yr, xg, yg, xb, yb] = kCorners.at(static_cast<std::size_t>(primaries) - 1);
  return {{{xr, yr, 1 - xr - yr}, {xg, yg, 1 - xg - yg}, {xb, yb, 1 - xb - yb}}};
}

/// How much of each of three vectors makes a fourth, by Cramer's rule.
Three amountsIn(const std::array<Three, 3>& basis, const Three& sum) {
  const auto volume = [](const Three& a, const Three& b, const Three& c) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
  };
  const auto& [red, green, blue] = basis;
  const double whole = volume(red, green, blue);
  return {volume(sum, green, blue) / whole, volume(red, sum, blue) / whole, volume(red, green, sum) / whole};
}

Three inPrimaries(const Three& light, ColourPrimaries to, ColourPrimaries from) {
  if (to == from || to == ColourPrimaries::Unspecified || from == ColourPrimaries::Unspecified) {
    return light;
  }
  const Three white{0.3127, 0.329, 0.3583};
  const std::array<Three, 3> source = chromaticitiesOf(from);
  const Three inSource = amountsIn(source, white);
  Three tristimulus{};
  for (std::size_t index = 0; index < 9; ++index) {
    tristimulus[index % 3] += light[index / 3] * inSource[index / 3] * source[index / 3][index % 3];
  }
  const Three amounts = amountsIn(chromaticitiesOf(to), tristimulus);
  const Three inResult = amountsIn(chromaticitiesOf(to), white);
  return {amounts[0] / inResult[0], amounts[1] / inResult[1], amounts[2] / inResult[2]};
}

}  // namespace

Pixel relit(const Pixel& signals, const LightChange& change, const Pixel& error) {
  const TransferFunction from = change.from.transfer;
  const TransferFunction to = change.to.transfer;
  const auto white = double{change.tone.whiteNits};
  const auto inRange = [](double value) { return std::clamp(value, 0.0, 1.0); };
  const Three given{signals[0], signals[1], signals[2]};
  Three nits = nitsOfSignals(from == TransferFunction::Linear ? given : each(given, inRange), from, white);

  const double unlessPq = to == TransferFunction::HLG ? 1000 : white;
  const double top = to == TransferFunction::PQ ? 10000 : unlessPq;
  const double peak = from == TransferFunction::PQ ? double{change.tone.peakNits} : 1000;
  const bool isHdr = from == TransferFunction::PQ || from == TransferFunction::HLG;
  if (const double largest = std::ranges::max(nits);
      isHdr && change.tone.map == ToneMap::BT2390 && !change.unboundedResult && peak > top && largest > 0) {
    nits = each(nits, [&](double own) { return own * mappedNits(largest, peak, top) / largest; });
  }
  Three light = inPrimaries(nits, change.to.primaries, change.from.primaries);
  for (std::size_t channel = 0; channel < 3; ++channel) {
    light[channel] = (light[channel] + error[channel] * std::max(std::ranges::max(nits), 0.01)) / top;
  }
  const Three result = change.unboundedResult ? light : signalsOfLight(each(light, inRange), to);
  return {result[0], result[1], result[2], signals[3]};
}

}  // namespace ferry::test
