#pragma once

#include "picture/results.hpp"
#include "reference/resized.hpp"

namespace ferry::test {

inline constexpr std::array kFilters{ResizeFilter::Bilinear, ResizeFilter::Area,    ResizeFilter::Nearest,
                                     ResizeFilter::Triangle, ResizeFilter::Bicubic, ResizeFilter::Lanczos};

/// In eighths of a pixel. It may cross any edge.
inline RectF randomCrop(Random& random, const FrameSpec& source) {
  const auto side = [&](std::size_t pixels) {
    const float from = static_cast<float>(random.between(0, 8 * pixels)) / 8 - static_cast<float>(pixels) / 4;
    return std::pair(from, static_cast<float>(random.between(1, 10 * pixels)) / 8);
  };
  const auto [x, width] = side(source.width);
  const auto [y, height] = side(source.height);
  return {x, y, width, height};
}

/// Any fit, and now and then a crop or a place.
inline ResizeOptions randomOptions(Random& random, ResizeFilter filter, const FrameSpec& source, std::size_t inWidth,
                                   std::size_t inHeight) {
  ResizeOptions options{filter, static_cast<Fit>(random.between(0, 3)), {0.5F, 0.25F, 1, 0.75F}};
  if (random.between(0, 1) == 0) {
    options.crop = randomCrop(random, source);
  }
  if (random.between(0, 3) == 0) {
    const std::size_t width = random.between(1, inWidth);
    options.place = placeRandomly(random, width, random.between(1, inHeight), inWidth, inHeight);
  }
  return options;
}

/// Through frames in device buffers.
inline Picture resized(const Picture& source, const FrameSpec& spec, const ResizeOptions& options) {
  const UniqueFrame result = take(uniqueFrame(spec, "resized"));
  REQUIRE_OK(resize(result, upload(source), Stream::getDefault(), options));
  return download(result);
}

inline void requireResized(const Picture& actual, const Picture& source, const ResizeOptions& options,
                           std::size_t rowStep = 1) {
  INFO("from ", source.spec.width, "x", source.spec.height, " ", describe(source.spec.format).name, " with filter ",
       static_cast<int>(options.filter), " and fit ", static_cast<int>(options.fit));
  REQUIRE(firstResizeMismatch(actual, source, options, rowStep) == "");
}

}  // namespace ferry::test
