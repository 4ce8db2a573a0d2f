#pragma once

#include <array>
#include <functional>
#include <span>

#include <ferry/frame.hpp>

#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::detail {

struct PlacedPlanes {
  std::array<PlanePlace, kMaxPlanes> places{};
  std::size_t bytes = 0;
};

/// A crop starts and ends at multiples of these, or at the frame's edge.
Subsampling cropStepOf(const FrameSpec& spec);

/// The smallest crop that holds those pixels of the frame, and any within `reach` of them.
FrameRef cropAround(const FrameRef& frame, Rect pixels, std::size_t reach = 0);

/// One after the other. The spec is checked.
PlacedPlanes placePlanes(const FrameSpec& spec, std::size_t pitchAlignment);

/// A frame in one allocation, which its first plane stands for.
FrameRef frameIn(const MemoryRef& whole, const FrameSpec& spec, const PlacedPlanes& planes);

/// `Frame::wrapPlanes` and `Frame::wrap`, without their names in a failure.
PotentialValue<FrameRef> frameOverPlanes(const FrameSpec& spec, std::span<const Operand> planes);
PotentialValue<FrameRef> frameOverMemory(const FrameSpec& spec, const Operand& memory,
                                         std::span<const PlanePlace> places);

using MakeSurface = std::function<PotentialValue<Surface>(std::size_t plane, const backend::ImageShape& shape)>;

/// A frame that owns a surface for each plane. The spec is checked.
PotentialValue<FrameRef> frameOfSurfaces(const FrameSpec& spec, const MakeSurface& make);

}  // namespace ferry::inline FERRY_ABI::detail
