#pragma once

#include <span>

#include <ferry/detail/kernel_call.hpp>

#include "picture/overlay/layers.kernel.h"
#include "picture/overlay/strokes.kernel.h"

// All that a backend needs for one launch.
namespace ferry::inline FERRY_ABI::detail {

struct OverlaidFrames {
  /// They are of one format, and unless the backdrop `copies` they are one frame.
  KernelFrame dst, background;
  kernels::Backdrop backdrop;
  /// Their class in layouts.inst.
  int layout;
};

/// Whether blocks of four by two of its pixels can move in runs at any alignment.
bool hasAskewRuns(const KernelFrame& frame, int layout);

struct LayersLaunch {
  OverlaidFrames frames;
  std::span<const kernels::LayerPiece> pieces;
  BufferList buffers;
  /// The same pieces, if there are several.
  Area table;
};

struct RectanglesLaunch {
  OverlaidFrames frames;
  kernels::Drawing drawing;
  Area numbers, count;
};

}  // namespace ferry::inline FERRY_ABI::detail
