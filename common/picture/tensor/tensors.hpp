#pragma once

#include <ferry/to_tensor.hpp>

#include "picture/resize/plan_input.hpp"
#include "runtime/allocation/operands.hpp"

// A batch of pictures in a Buffer, as the frames that the resampling writes and reads.
namespace ferry::inline FERRY_ABI::detail {

/// Checks the spec and the buffer, and gives the memory of that many pictures.
PotentialValue<Area> checkTensor(const Side& side, std::size_t pictures, const TensorSpec& spec);

/// Also refuses one that overlaps the tensor.
Status checkFrameBeside(const FrameRef& frame, const Area& tensor);

ResampledOutput outputInto(const Area& tensor, TensorType type, const TensorSpec& spec);

/// The format of bytes that has the tensor's channels, at a picture's size.
FrameSpec pictureSpecOf(const TensorSpec& spec);

/// The tensor's first picture.
KernelFrame asFrame(const Area& tensor, TensorType type, const TensorSpec& spec);

}  // namespace ferry::inline FERRY_ABI::detail
