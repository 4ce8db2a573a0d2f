#pragma once

#include <ferry/ferry.hpp>

#include "stitch/picture.kernel.h"

namespace tools {

/// A frame that lies packed in a buffer, among others.
struct PackedFrame {
  ferry::FrameSpec spec;
  std::size_t offsetBytes = 0;

  /// Where the next one may start, aligned for the fastest kernels.
  std::size_t endBytes() const { return (offsetBytes + spec.packedBytes() + 255) / 256 * 256; }

  template <template <typename> class Memory, typename Byte>
  auto in(Memory<Byte> memory) const {
    using Frame = std::conditional_t<std::is_const_v<Byte>, ferry::ConstFrame, ferry::Frame>;
    return Frame::wrap(spec, memory.createSubBuffer(offsetBytes, spec.packedBytes()));
  }
};

/// How a kernel samples the frame at the pixels of a camera, whose picture may be larger. It takes gray, RGB and YUV in
/// bytes or words, with luma in a plane of its own: all that PNG and Y4M hold, and NV12, P010 and their like.
ferry::PotentialValue<ferry::kernels::StoredPicture> storedPictureOf(const PackedFrame& frame,
                                                                     const ferry::FrameSpec& camera);

}  // namespace tools
