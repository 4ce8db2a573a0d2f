#pragma once

#include "picture/resize/gpu/filter_planes.kernel.h"
#include "picture/resize/gpu/halve_planes.kernel.h"

// The builds of the kernels for frames whose planes correspond.
namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// What they are specialised on: the source's cells, and how many lie in a texel of the main planes and of subsampled
/// chroma. Without such chroma its step is 0.
struct PlaneForm {
  int type;
  int step;
  int chromaStep;

  bool operator==(const PlaneForm&) const = default;
};

struct PlaneFrames {
  KernelFrame dst;
  /// Its components are in the order of the input's.
  KernelFrame src;
};

struct KeptFiltering {
  int stored;
  kernels::Output output;
  kernels::Input input;
  kernels::KeptPass main, chroma;
};

struct PlaneBuild {
  PlaneForm form;
  /// The cells that an item of `blend` takes.
  int itemCells;
  Status (*blend)(Encoder& encoder, const Range& range, const PlaneFrames& frames, const kernels::PlaneBlending& job);
  Status (*halve)(Encoder& encoder, const Range& range, const PlaneFrames& frames, const kernels::PlaneBlending& job);
  Status (*filter)(Encoder& encoder, const Range& range, const PlaneFrames& frames, const KeptFiltering& job);
};

/// Null if there is none.
const PlaneBuild* planeBuildFor(PlaneForm form);

}  // namespace ferry::inline FERRY_ABI::detail
