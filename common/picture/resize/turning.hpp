#pragma once

#include "picture/resize/geometry.hpp"
#include "picture/resize/plan_input.hpp"

// A turn costs the resampling no pass: it reads the source as it is stored, and writes through an output whose steps
// and pitches have been swapped or negated.
namespace ferry::inline FERRY_ABI::detail {

Status checkOrientation(Orientation orientation);

kernels::Turn turnOf(Orientation orientation);

/// The turn that undoes it.
kernels::Turn oppositeOf(kernels::Turn turn);

inline PictureSize turnedSize(PictureSize size, kernels::Turn turn) {
  return turn.transposes != 0 ? PictureSize{size.height, size.width} : size;
}

// `turnedOutput` can describe a frame for which both of these hold.

/// It does not where a chroma sample would change its shape, or is whole at one end of an axis and not at the other.
bool suitsTurnedOutput(const FrameSpec& spec, kernels::Turn turn);
/// Whether a pitch can be a step. In pooled frames it can.
bool hasRowsForTurning(const FrameRef& frame, kernels::Turn turn);

/// An output such that the picture written to it lies turned in the given one.
ResampledOutput turnedOutput(ResampledOutput output, kernels::Turn turn);

}  // namespace ferry::inline FERRY_ABI::detail
