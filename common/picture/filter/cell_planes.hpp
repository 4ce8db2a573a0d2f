#pragma once

#include <optional>
#include <string_view>

#include "picture/filter/cell_planes.kernel.h"
#include "picture/frame/scratch_frames.hpp"
#include "picture/samples/kernel_frames.hpp"

// The host's side of cell_planes.kernel.h.
namespace ferry::inline FERRY_ABI::detail {

/// The spec itself if each of its planes is rows of like cells, and else the planar one with the same levels.
FrameSpec inCellPlanes(const FrameSpec& spec);

/// The frame as `spec` says, where a kernel can take its planes: itself, or else converted into scratch memory.
PotentialValue<FrameRef> fetchCellPlanes(Encoder& encoder, ScratchFrames& scratch, const FrameRef& frame,
                                         const FrameSpec& spec);

/// Whether a kernel can take the planes where they lie.
bool liesInCellPlanes(const Encoder& encoder, const FrameRef& frame);

KernelFrame cellPlaneOf(const FrameRef& frame, std::size_t plane);

/// The letter of each cell of the plane's texels. Bayer counts as gray.
std::string_view lettersOfCells(const FrameSpec& spec, std::size_t plane);

using OptionalMask = std::optional<FrameRef>;

inline OptionalMask maskOf(const std::optional<ConstFrame>& mask) {
  return mask ? OptionalMask(Access::ref(*mask)) : std::nullopt;
}

Status checkGrayMask(const OptionalMask& mask, const FrameSpec& src);

/// Without a mask, it is a frame with no planes.
PotentialValue<FrameRef> fetchMask(ScratchFrames& scratch, const OptionalMask& mask);

kernels::MaskRows maskRowsOf(const FrameRef& fetched, const FrameSpec& spec, std::size_t plane);

}  // namespace ferry::inline FERRY_ABI::detail
