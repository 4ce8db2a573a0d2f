#pragma once

// Lets a kernel read and write frames of any format; see docs/kernels.md. A kernel file includes this in place of
// <ferry/kernel.hpp>, and then has the types FrameIn and FrameOut, which `launch` takes a ConstFrame and a Frame for.

#include <ferry/kernel/frame_pixels.kernel.h>
#include <ferry/detail/kernel_signature.hpp>
#include <ferry/frame.hpp>

namespace ferry::inline FERRY_ABI {

/// The range that has an item for each Quad of the frame.
FERRY_API Range quadsOf(const ConstFrame& frame);

namespace detail {

/// A frame as a kernel takes it.
struct KernelFrame {
  kernels::FrameShape shape;
  /// For each component.
  std::array<Area, kFramePointers> planes;
};

/// It does not fail. A frame that no kernel can take gets planes that `launch` rejects, with the reason.
FERRY_API KernelFrame bindFrame(const FrameRef& frame, bool written);

template <typename Handle, typename Byte>
struct FrameParameter {
  using BoundFrame = KernelFrame;
  static constexpr Parameter kParameter{ParameterKind::Frame, !std::is_const_v<Byte>, kValueType<kernels::FrameShape>};
  template <typename Given>
  static constexpr bool kAccepts = std::convertible_to<Given&, Handle> || std::same_as<Given, const KernelFrame>;

  static KernelFrame bind(const Handle& frame) { return bindFrame(Access::ref(frame), kParameter.written); }
  /// For Ferry's own operations, which have checked it.
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the argument outlives the launch.
  static const KernelFrame& bind(const KernelFrame& frame) { return frame; }
};

template <>
struct ParameterTraits<kernels::FrameIn> : FrameParameter<ConstFrame, const std::byte> {};
template <>
struct ParameterTraits<kernels::FrameOut> : FrameParameter<Frame, std::byte> {};

}  // namespace detail
}  // namespace ferry::inline FERRY_ABI
