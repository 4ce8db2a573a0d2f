#pragma once

#include "picture/resize/colours.kernel.h"

// Pieces of a frame's rows as arrays of floats, for the CPU's resampling, warps and overlays. A piece has MaxPixels at
// most.
namespace ferry::inline FERRY_ABI::kernels {

/// The values of pixels from an even `x` on, each with the chroma that covers it.
void readValueRow(Pixels& pixels, const FrameIn& frame, int components, int x, int y, int count);

/// Stores shares from sample (x, y) on. The components are all of one grid.
void storeShareRow(const FrameOut& dst, int components, Pixels& pixels, int x, int y, int count);

/// What is to be weighed of `count` samples of a grid's row, which are inside the frame. With MapFirst, `x` is even.
void readPixelRow(Pixels& pixels, const FrameIn& frame, const Input& input, const Grid& grid, int x, int y, int count);

/// `mapFirst`, vectorised.
void mapPixelRowFirst(Pixels& pixels, const Input& input, int components, int count);

/// Finishes weighted sums, and stores them. Unless they are `padded`, their coverage is not read.
void writePixelRow(const FrameOut& dst, const Output& output, const Input& input, const Pass& pass, Pixels& pixels,
                   int x, int y, int count, bool padded);

}  // namespace ferry::inline FERRY_ABI::kernels
