#include "model/pixel_moves.hpp"

#include <algorithm>

namespace ferry::test {

PixelMove randomPixelMove(Random& random, std::size_t longest) {
  const FrameSpec from{PixelFormat::RGBA, random.between(1, longest), random.between(1, longest)};
  const std::size_t right = from.width - 1;
  const std::size_t bottom = from.height - 1;
  switch (random.between(0, 4)) {
    case 0:
      return {
          from, from,
          [](const Frame& dst, const ConstFrame& src, Stream stream) { return convert(dst, src.flipped(), stream); },
          [=](Place at) { return Place{at.x, bottom - at.y}; }};
    case 1:
      return {{from.format, from.height, from.width},
              from,
              [](const Frame& dst, const ConstFrame& src, Stream stream) {
                return orient(dst, src, Orientation::Rotate90, stream);
              },
              [=](Place at) { return Place{at.y, bottom - at.x}; }};
    case 2: {
      const std::size_t zoom = longest / std::max(from.width, from.height);
      return {{from.format, zoom * from.width, zoom * from.height},
              from,
              [](const Frame& dst, const ConstFrame& src, Stream stream) {
                return resize(dst, src, stream, {.filter = ResizeFilter::Nearest});
              },
              [=](Place at) { return Place{at.x / zoom, at.y / zoom}; }};
    }
    case 3: {
      const std::size_t shift = random.between(0, 5);
      const AffineMatrix matrix{{1, 0, -static_cast<double>(shift), 0, 1, -1}};
      return {from, from,
              [=](const Frame& dst, const ConstFrame& src, Stream stream) {
                return warpAffine(dst, src, matrix, stream, {.border = Border::WrapX});
              },
              [=](Place at) { return Place{(at.x + shift) % (right + 1), std::min(at.y + 1, bottom)}; }};
    }
    default:
      return {from, from,
              [](const Frame& dst, const ConstFrame& src, Stream stream) {
                return filterSeparable(dst, src, {.across = {0, 0, 1}}, stream, {.edges = FilterEdges::Clamp});
              },
              [=](Place at) { return Place{std::min(at.x + 1, right), at.y}; }};
  }
}

}  // namespace ferry::test
