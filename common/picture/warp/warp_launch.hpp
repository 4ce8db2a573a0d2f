#pragma once

#include <ferry/detail/kernel_call.hpp>

#include "base/arithmetic.hpp"
#include "picture/warp/positions.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

/// All that a backend needs for one launch. The members that ResamplingLaunch has too mean what they do there.
struct WarpLaunch {
  KernelFrame dst;
  kernels::Output output;
  /// Its shape is `aligned` if every picture is.
  kernels::Input input;
  kernels::Warp warp;
  /// Empty for a matrix.
  Area table;
  std::size_t count = 0;
  /// These two are for one picture, and the tables for more.
  kernels::Picture picture{};
  kernels::Homography matrix{};
  Area pictureTable{};
  Area matrixTable{};
  BufferList buffers{};
  std::size_t addressBits = 0;
  bool pitchesFitInts = true;

  int listing() const { return count == 1 ? kernels::OnePicture : kernels::ListedPictures; }

  /// Puts the chroma pass's items below the main pass's, where each takes that many rows, and gives the rows of items.
  int stackPasses(int rowsOfItem) {
    const kernels::ComponentShape& chroma = dst.shape.components[1];
    const int chromaRows = chroma.shiftX != 0 ? (dst.shape.height + chroma.shiftY) >> chroma.shiftY : 0;
    output.chromaItemRow = divideRoundingUp(dst.shape.height, rowsOfItem);
    return output.chromaItemRow + divideRoundingUp(chromaRows, rowsOfItem);
  }
};

}  // namespace ferry::inline FERRY_ABI::detail
