#include "scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ferry::test {
namespace {

/// From -1 to 1.
double latticeValue(double x, double y, std::uint32_t seed) {
  const auto bitsOf = [](double whole) { return static_cast<std::uint32_t>(static_cast<std::int32_t>(whole)); };
  std::uint32_t bits = bitsOf(x) * 374761393U + bitsOf(y) * 668265263U + seed * 2246822519U;
  bits = (bits ^ bits >> 13U) * 1274126177U;
  return (bits ^ bits >> 16U) * 0x1p-31 - 1;
}

double smoothNoise(double x, double y, std::uint32_t seed) {
  const double left = std::floor(x);
  const double top = std::floor(y);
  const auto ease = [](double t) { return t * t * (3 - 2 * t); };
  const auto along = [&](double row) {
    return std::lerp(latticeValue(left, row, seed), latticeValue(left + 1, row, seed), ease(x - left));
  };
  return std::lerp(along(top), along(top + 1), ease(y - top));
}

}  // namespace

double textureAt(double x, double y, std::uint32_t seed) {
  double brightness = 128;
  for (std::uint32_t octave = 0; octave < 4; ++octave) {
    const double period = std::array{3.1, 8.3, 21.7, 57.1}[octave];
    brightness += 31 * smoothNoise(x / period, y / period, 4 * seed + octave);
  }
  return brightness;
}

std::vector<std::uint8_t> paint(std::size_t width, std::size_t height,
                                const std::function<double(double x, double y)>& brightness) {
  std::vector<std::uint8_t> pixels;
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const double level = brightness(static_cast<double>(x), static_cast<double>(y));
      pixels.push_back(static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.0, 255.0))));
    }
  }
  return pixels;
}

std::vector<std::uint8_t> paintMoved(std::size_t width, std::size_t height, FlowVector by) {
  return paint(width, height, [&](double x, double y) { return textureAt(x - double{by.x}, y - double{by.y}); });
}

double meanError(const std::vector<FlowVector>& cells, const FieldShape& shape, const Motion& truth) {
  const auto centreOf = [&](std::size_t cell) {
    return (static_cast<double>(cell) + 0.5) * static_cast<double>(shape.grid) - 0.5;
  };
  const auto isWellInside = [](double place, std::size_t side) {
    return place >= 8 && place + 8 < static_cast<double>(side);
  };
  double sum = 0;
  double count = 0;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const double x = centreOf(index % shape.columns());
    const double y = centreOf(index / shape.columns());
    const FlowVector right = truth(x, y);
    if (isWellInside(x + double{right.x}, shape.width) && isWellInside(y + double{right.y}, shape.height)) {
      sum += double{std::hypot(cells[index].x - right.x, cells[index].y - right.y)};
      ++count;
    }
  }
  return sum / count;
}

}  // namespace ferry::test
