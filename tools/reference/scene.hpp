#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <ferry/field.hpp>

// Pictures whose motion is known exactly, because they are samples of a formula.
namespace ferry::test {

/// Brightness from 0 to 255 at any place, with detail at every scale. Each seed is another texture.
double textureAt(double x, double y, std::uint32_t seed = 1);

/// Gray8 rows of `brightness(x, y)`.
std::vector<std::uint8_t> paint(std::size_t width, std::size_t height,
                                const std::function<double(double x, double y)>& brightness);

/// The texture, moved by that much.
std::vector<std::uint8_t> paintMoved(std::size_t width, std::size_t height, FlowVector by);

using Motion = std::function<FlowVector(double x, double y)>;

/// The mean endpoint error, over the cells whose centres move to a place at least 8 pixels inside the picture.
double meanError(const std::vector<FlowVector>& cells, const FieldShape& shape, const Motion& truth);

inline double meanError(const std::vector<FlowVector>& cells, const FieldShape& shape, FlowVector truth) {
  return meanError(cells, shape, [&](double /*x*/, double /*y*/) { return truth; });
}

}  // namespace ferry::test
