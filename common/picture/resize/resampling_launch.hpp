#pragma once

#include <span>

#include <ferry/detail/kernel_call.hpp>

#include "picture/resize/pictures.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

/// All that a backend needs for one launch. It fills in the output's `chromaItemRow` and `tileWidth`.
struct ResamplingLaunch {
  KernelFrame dst;
  kernels::Output output;
  /// Whether `dst` has other steps than its format's; see `turnedOutput`.
  bool turned = false;
  /// Whether it blends, as weights.kernel.h calls it. Else it filters. The two round differently.
  bool blends = false;
  /// OnePicture, ListedPictures or ListedInputs.
  int listing = kernels::OnePicture;
  std::size_t count = 0;
  /// There is one unless they are listed.
  std::span<const kernels::Input> inputs{};
  /// The one picture; or for listed ones, a picture with their usual steps.
  kernels::Picture picture{};
  /// Where there is only one picture: its frame, with the input's shape and order of components.
  const KernelFrame* source = nullptr;
  /// The bits of every source plane's address and pitch, combined by "or".
  std::size_t addressBits = 0;
  bool pitchesFitInts = true;
  BufferList buffers{};
  /// The tables, where there are any.
  Area inputTable{};
  Area pictureTable{};

  bool hasChromaPass() const { return dst.shape.components[1].shiftX != 0; }
  kernels::Pass pass(bool chroma) const;
};

}  // namespace ferry::inline FERRY_ABI::detail
