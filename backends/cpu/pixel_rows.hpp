#pragma once

#include "picture/resize/colours.kernel.h"

// Pieces of a frame's rows as arrays of floats, for the CPU's resampling. A piece has MaxPixels at most.
namespace ferry::inline FERRY_ABI::kernels {

/// What is to be weighed of `count` samples of a grid's row, which are inside the frame. With MapFirst, `x` is even.
void readPixelRow(Pixels& pixels, const FrameIn& frame, const Input& input, const Grid& grid, int x, int y, int count);

/// Finishes weighted sums, and stores them. Unless they are `padded`, their coverage is not read.
void writePixelRow(const FrameOut& dst, const Output& output, const Input& input, const Pass& pass, Pixels& pixels,
                   int x, int y, int count, bool padded);

}  // namespace ferry::inline FERRY_ABI::kernels
