#pragma once

#include <ferry/resize.hpp>

#include "picture/resize/axes.kernel.h"

// From a caller's crop, place and fit to the axes that kernels take.
namespace ferry::inline FERRY_ABI::detail {

struct PictureSize {
  std::size_t width, height;
};

inline PictureSize sizeOf(const FrameSpec& spec) { return {spec.width, spec.height}; }

/// All but the crop, which depends on the source.
Status checkResizeOptions(const ResizeOptions& options, PictureSize output);

/// A picture that is all padding.
kernels::Axes blankAxes(PictureSize source, PictureSize output);

kernels::LongBox placeIn(PictureSize output, const ResizeOptions& options);

/// From a source of that stored size, once it is turned. The options are checked. The output may be empty, and then so
/// is the picture.
PotentialValue<kernels::Axes> turnedAxesFor(PictureSize source, PictureSize output, const ResizeOptions& options);

/// The same from the source as it is stored; see `storedAxes`.
PotentialValue<kernels::Axes> axesFor(PictureSize source, PictureSize output, const ResizeOptions& options);

/// Each output pixel is the source's of the same number.
kernels::Axis unscaledAxis(int size);

/// From the picture in the output back to the whole source pixels that it shows.
kernels::Axes inverseOf(const kernels::Axes& axes, ResizeFilter filter);

/// The pixels of the frame that may be read. It may be empty.
Rect pixelsRead(const kernels::Axes& axes);

}  // namespace ferry::inline FERRY_ABI::detail
