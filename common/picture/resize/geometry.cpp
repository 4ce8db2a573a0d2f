#include "picture/resize/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "picture/colour/colour_maths.hpp"
#include "picture/light/plan_light.hpp"
#include "picture/resize/turning.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

static_assert(kernels::MaxOverhang == kMaxCropOverhang);
static_assert(kernels::FitLetterbox == int(Fit::Letterbox) && kernels::FitCover == int(Fit::Cover) &&
              kernels::FitTopLeft == int(Fit::LetterboxTopLeft));

kernels::LongBox asLongBox(Rect rect) {
  return {static_cast<long>(rect.x), static_cast<long>(rect.y), static_cast<long>(rect.width),
          static_cast<long>(rect.height)};
}

PotentialValue<kernels::LongBox> cropIn(PictureSize source, const ResizeOptions& options) {
  if (source.width == 0 || source.height == 0) {
    return invalid("the source, {}x{}, is empty", source.width, source.height);
  }
  const auto [x, y, width, height] =
      options.crop.value_or(RectF{0, 0, static_cast<float>(source.width), static_cast<float>(source.height)});
  if (!kernels::isUsableSide(x, width, static_cast<int>(source.width)) ||
      !kernels::isUsableSide(y, height, static_cast<int>(source.height))) {
    return invalid("the crop {}x{} at ({}, {}) is empty, or more than {} pixels past an edge of the {}x{} source",
                   width, height, x, y, kMaxCropOverhang, source.width, source.height);
  }
  return kernels::LongBox{kernels::toBoxUnits(x), kernels::toBoxUnits(y), kernels::toBoxUnits(width),
                          kernels::toBoxUnits(height)};
}

/// One axis of a PictureMapping.
struct AxisMapping {
  double origin, scale;

  explicit AxisMapping(const kernels::Axis& axis)
      : origin(std::ldexp(axis.origin, -32) + 0.5 - (axis.start + 0.5) * std::ldexp(axis.step, -32)),
        scale(std::ldexp(axis.step, -32)) {}

  double inSource(double output) const { return origin + output * scale; }
  double inOutput(double source) const { return (source - origin) / scale; }
};

kernels::Axis inverseAxis(const kernels::Axis& axis, ResizeFilter filter) {
  kernels::Axis inverse{};
  inverse.size = axis.outputPixels;
  inverse.outputPixels = axis.size;
  const AxisMapping mapping(axis);
  const auto pixelAt = [&](int output) {
    return std::clamp(std::lround(mapping.inSource(output)), 0L, long{axis.size});
  };
  const auto edgeAt = [&](long pixel) {
    const double inPicture = std::clamp<double>(mapping.inOutput(static_cast<double>(pixel)), axis.start, axis.end);
    return std::lround(std::ldexp(inPicture, kernels::BoxFractionBits));
  };
  const long start = pixelAt(axis.start);
  const long pixels = pixelAt(axis.end) - start;
  const long length = edgeAt(start + pixels) - edgeAt(start);
  if (length > 0) {
    kernels::placeAxis(&inverse, edgeAt(start), length, start, pixels,
                       kernels::stepFor(length, pixels, filter == ResizeFilter::Nearest), false);
  }
  return inverse;
}

}  // namespace

Status checkResizeOptions(const ResizeOptions& options, PictureSize output) {
  if (options.filter > ResizeFilter::Lanczos || options.fit > Fit::LetterboxTopLeft) {
    return invalid("{} and {} are not a ResizeFilter and a Fit", static_cast<int>(options.filter),
                   static_cast<int>(options.fit));
  }
  if (const std::optional<Rect>& place = options.place;
      place && (place->width == 0 || place->height == 0 || !fits(place->x, place->width, output.width) ||
                !fits(place->y, place->height, output.height))) {
    return invalid("the place {}x{} at ({}, {}) is empty or does not fit in the {}x{} output", place->width,
                   place->height, static_cast<std::ptrdiff_t>(place->x), static_cast<std::ptrdiff_t>(place->y),
                   output.width, output.height);
  }
  FERRY_TRY(checkOrientation(options.orientation));
  FERRY_TRY(checkTone(options.tone));
  return named("the padding", checkColour(options.padding));
}

kernels::Axes blankAxes(PictureSize source, PictureSize output) {
  kernels::Axes axes{};
  axes.across.size = static_cast<int>(source.width);
  axes.down.size = static_cast<int>(source.height);
  axes.across.outputPixels = static_cast<int>(output.width);
  axes.down.outputPixels = static_cast<int>(output.height);
  return axes;
}

kernels::LongBox placeIn(PictureSize output, const ResizeOptions& options) {
  return asLongBox(options.place.value_or(Rect{0, 0, output.width, output.height}));
}

PotentialValue<kernels::Axes> turnedAxesFor(PictureSize source, PictureSize output, const ResizeOptions& options) {
  source = turnedSize(source, turnOf(options.orientation));
  FERRY_TRY_ASSIGN(const kernels::LongBox crop, cropIn(source, options));
  kernels::Axes axes = blankAxes(source, output);
  if (output.width > 0 && output.height > 0) {
    kernels::placeCrop(&axes, crop, placeIn(output, options), static_cast<int>(options.fit),
                       options.filter == ResizeFilter::Nearest);
  }
  return axes;
}

PotentialValue<kernels::Axes> axesFor(PictureSize source, PictureSize output, const ResizeOptions& options) {
  FERRY_TRY_ASSIGN(const kernels::Axes axes, turnedAxesFor(source, output, options));
  return kernels::storedAxes(axes, turnOf(options.orientation), options.filter == ResizeFilter::Nearest);
}

kernels::Axis unscaledAxis(int size) {
  kernels::Axis axis{};
  axis.size = axis.outputPixels = size;
  kernels::placeAxis(&axis, 0, long{size} << kernels::BoxFractionBits, 0, size, FERRY_ONE_SAMPLE, false);
  return axis;
}

kernels::Axes inverseOf(const kernels::Axes& axes, ResizeFilter filter) {
  return {inverseAxis(axes.across, filter), inverseAxis(axes.down, filter)};
}

Rect pixelsRead(const kernels::Axes& axes) {
  const auto edgesOf = [](const kernels::Axis& axis) {
    return std::pair(static_cast<std::size_t>(std::clamp(axis.first, 0, axis.size)),
                     static_cast<std::size_t>(std::clamp(axis.last + 1, 0, axis.size)));
  };
  const auto [left, right] = edgesOf(axes.across);
  const auto [top, bottom] = edgesOf(axes.down);
  return {left, top, right - left, bottom - top};
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Rect placePicture(std::size_t pictureWidth, std::size_t pictureHeight, std::size_t width, std::size_t height, Fit fit) {
  const kernels::LongBox place =
      kernels::fitInto(detail::asLongBox({0, 0, width, height}), pictureWidth, pictureHeight, static_cast<int>(fit));
  return {static_cast<std::size_t>(place.x), static_cast<std::size_t>(place.y), static_cast<std::size_t>(place.width),
          static_cast<std::size_t>(place.height)};
}

PotentialValue<PictureMapping> mapPicture(std::size_t pictureWidth, std::size_t pictureHeight, std::size_t width,
                                          std::size_t height, const ResizeOptions& options) {
  const auto [smallest, largest] = std::minmax({pictureWidth, pictureHeight, width, height});
  if (smallest == 0 || largest > kMaxFrameSide) {
    return detail::invalid("mapPicture: the sides of {}x{} and {}x{} must each be from 1 to {}", pictureWidth,
                           pictureHeight, width, height, kMaxFrameSide);
  }
  FERRY_TRY(detail::named("mapPicture", detail::checkResizeOptions(options, {width, height})));
  const PotentialValue<kernels::Axes> axes =
      detail::turnedAxesFor({pictureWidth, pictureHeight}, {width, height}, options);
  FERRY_TRY(detail::named("mapPicture", axes.status()));
  const detail::AxisMapping across(axes.value().across);
  const detail::AxisMapping down(axes.value().down);
  return PictureMapping{{static_cast<float>(across.origin), static_cast<float>(down.origin)},
                        {static_cast<float>(across.scale), static_cast<float>(down.scale)}};
}

}  // namespace ferry::inline FERRY_ABI
