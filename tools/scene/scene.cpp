#include "scene/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tools {
namespace {

using Triple = std::array<double, 3>;
using std::numbers::pi;

/// From 0 to 1 as `depth` passes zero, over `blur` to either side, so that no edge is sharper than a few pixels.
double coverage(double depth, double blur = 0.005) {
  const double share = std::clamp(0.5 + 0.5 * depth / blur, 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

void paintOver(Triple& colour, const Triple& paint, double share) {
  std::ranges::transform(colour, paint, colour.begin(),
                         [&](double under, double over) { return std::lerp(under, over, share); });
}

Triple colourTowards(const Triple& ray) {
  const auto [x, y, z] = ray;
  const double longitude = std::atan2(x, z);
  const double height = -std::asin(std::clamp(y, -1.0, 1.0));
  const auto discAt = [&](double around, double up, double radius) {
    const double cosine = std::cos(up) * std::cos(height) * std::cos(around - longitude) - std::sin(up) * y;
    return radius - std::acos(std::clamp(cosine, -1.0, 1.0));
  };
  Triple colour{0.98, 0.80, 0.62};
  paintOver(colour, {0.16, 0.36, 0.72}, std::sqrt(std::clamp(height, 0.0, 1.0)));
  paintOver(colour, {1, 0.97, 0.80}, coverage(discAt(0.7, 0.42, 0.09), 0.02));
  // The first straddles the panorama's left and right edges.
  paintOver(colour, {0.85, 0.20, 0.22}, coverage(discAt(pi, 0.55, 0.13)));
  paintOver(colour, {0.95, 0.70, 0.10}, coverage(discAt(-0.8, 0.85, 0.10)));
  for (const double range : {1.0, 2.0}) {
    const double ridge = 0.2 + 0.08 * std::sin(3 * longitude + 4 * range) + 0.04 * std::sin(11 * longitude + range) +
                         0.015 * std::sin(29 * longitude);
    paintOver(colour, {0.42 / range, 0.46 / std::sqrt(range), 0.58 / range}, coverage(ridge / range - height));
  }
  if (y > 0) {
    // Tiles on a level floor, which blur with distance.
    Triple floor{0.82, 0.78, 0.68};
    paintOver(floor, {0.30, 0.34, 0.36}, coverage(std::sin(4 * x / y) * std::sin(4 * z / y), 0.03 / (y * y * y)));
    paintOver(colour, floor, coverage(y - 0.005));
  }
  return colour;
}

template <typename RayAt>
std::vector<std::byte> render(std::size_t width, std::size_t height, const RayAt& rayAt) {
  std::vector<std::byte> pixels;
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      for (const double level : colourTowards(rayAt(static_cast<double>(x), static_cast<double>(y)))) {
        pixels.push_back(static_cast<std::byte>(std::lround(255 * level)));
      }
    }
  }
  return pixels;
}

}  // namespace

std::vector<Calibration> cubeRig(std::size_t side) {
  constexpr std::array<std::array<double, 2>, 6> kYawAndPitch{
      {{0.03, 0.05}, {1.6, -0.04}, {3.1, 0.02}, {-1.55, 0.06}, {0.4, 1.52}, {-0.3, -1.55}}};
  const auto size = static_cast<float>(side);
  std::vector<Calibration> cameras;
  for (const auto& [yaw, pitch] : kYawAndPitch) {
    const auto row = [](double x, double y, double z) {
      return std::array{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    };
    cameras.push_back({{0.44F * size, 0.45F * size},
                       {0.51F * size, 0.49F * size},
                       {-0.04F, 0.005F, -0.002F, 0.0002F},
                       {row(std::cos(yaw), 0, -std::sin(yaw)),
                        row(std::sin(pitch) * std::sin(yaw), std::cos(pitch), std::sin(pitch) * std::cos(yaw)),
                        row(std::cos(pitch) * std::sin(yaw), -std::sin(pitch), std::cos(pitch) * std::cos(yaw))}});
  }
  return cameras;
}

std::vector<std::byte> filmScene(const Calibration& camera, std::size_t side) {
  return render(side, side, [&](double column, double row) {
    const double x = (column - double{camera.centre[0]}) / double{camera.focal[0]};
    const double y = (row - double{camera.centre[1]}) / double{camera.focal[1]};
    const double bent = std::max(std::hypot(x, y), 1e-12);
    // The distortion is mild, so repeating the division undoes it.
    double angle = bent;
    for (int round = 0; round < 12; ++round) {
      double excess = 0;
      for (std::size_t power = camera.k.size(); power-- > 0;) {
        excess = (excess + double{camera.k[power]}) * angle * angle;
      }
      angle = std::min(bent / (1 + excess), pi / 2);
    }
    const Triple own{std::sin(angle) * x / bent, std::sin(angle) * y / bent, std::cos(angle)};
    Triple ray{};
    for (std::size_t entry = 0; entry < 9; ++entry) {
      ray[entry % 3] += double{camera.rotation[entry / 3][entry % 3]} * own[entry / 3];
    }
    return ray;
  });
}

std::vector<std::byte> truePanorama(std::size_t width, std::size_t height) {
  return render(width, height, [&](double x, double y) {
    const double fromBehind = 2 * pi * (x + 0.5) / static_cast<double>(width);
    const double fromAbove = pi * (y + 0.5) / static_cast<double>(height);
    return Triple{-std::sin(fromAbove) * std::sin(fromBehind), -std::cos(fromAbove),
                  -std::sin(fromAbove) * std::cos(fromBehind)};
  });
}

}  // namespace tools
