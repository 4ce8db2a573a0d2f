#include <cmath>

#include "picture/resize/box_kernels.hpp"
#include "picture/resize/geometry.hpp"
#include "picture/resize/resampling.hpp"
#include "picture/resize/tensors.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

static_assert(kernels::BoxCornerAndSize == int(BoxNumbers::CornerAndSize) &&
              kernels::BoxCentreAndSize == int(BoxNumbers::CentreAndSize));

constexpr std::size_t kNumbersOfBox = 4;

/// The buffer's first elements, which are floats or ints.
PotentialValue<Area> checkBoxBuffer(const MemoryRef& memory, std::string_view role, std::size_t elements,
                                    const Area& tensor) {
  FERRY_TRY(checkLive(memory, role));
  if (elements > memory.bytes / sizeof(float)) {
    return invalid("{} {} has {} elements, and needs {}", role, nameOf(memory), memory.bytes / sizeof(float), elements);
  }
  if (memory.device != tensor.memory.device) {
    return invalid("{} {} is on device {}, and the tensor on device {}", role, nameOf(memory), memory.device,
                   tensor.memory.device);
  }
  const Area used = asRow(subRange(memory, 0, elements, {sizeof(float)}));
  if (shareBytes(used, tensor)) {
    return invalid("{} and the tensor {} overlap", role, nameOf(tensor.memory));
  }
  return used;
}

PotentialValue<BoxMemory> checkBoxes(const DeviceBoxes& boxes, const Area& tensor) {
  const std::optional<std::size_t> span = checkedProduct(boxes.capacity, boxes.stride);
  if (boxes.stride < kNumbersOfBox || !span) {
    return invalid("the boxes' stride is {}, and must be at least {} and fit their buffer", boxes.stride,
                   kNumbersOfBox);
  }
  if (boxes.meaning > BoxNumbers::CentreAndSize) {
    return invalid("{} is no BoxNumbers", static_cast<int>(boxes.meaning));
  }
  const auto [origin, scale] = boxes.mapping;
  if (const bool usable = std::isfinite(origin.x + origin.y + scale.x + scale.y) && scale.x > 0 && scale.y > 0;
      !usable) {
    return invalid("the mapping's origin ({}, {}) and scale ({}, {}) must be finite, and its scale positive", origin.x,
                   origin.y, scale.x, scale.y);
  }
  BoxMemory memory{};
  const std::size_t numbers = *span == 0 ? 0 : *span - boxes.stride + kNumbersOfBox;
  FERRY_TRY_ASSIGN(memory.numbers, checkBoxBuffer(Access::ref(boxes.numbers), "the boxes' buffer", numbers, tensor));
  if (boxes.count) {
    FERRY_TRY_ASSIGN(memory.count, checkBoxBuffer(Access::ref(*boxes.count), "the count's buffer", 1, tensor));
  }
  return memory;
}

kernels::BoxReading readingOf(const DeviceBoxes& boxes, const TensorSpec& spec) {
  const auto [origin, scale] = boxes.mapping;
  return {.place = placeIn({spec.width, spec.height}, spec.resize),
          .origin = {origin.x, origin.y},
          .scale = {scale.x, scale.y},
          .stride = static_cast<long>(boxes.stride),
          .meaning = static_cast<int>(boxes.meaning),
          .hasCount = int{boxes.count.has_value()},
          .fit = static_cast<int>(spec.resize.fit),
          .roundsUp = int{spec.resize.filter == ResizeFilter::Nearest}};
}

Status fillFromBoxes(Submission& submission, const Side& dst, TensorType type, const FrameRef& frame,
                     const DeviceBoxes& boxes, const TensorSpec& spec) {
  FERRY_TRY_ASSIGN(const Area tensor, checkTensor(dst, boxes.capacity, spec));
  FERRY_TRY(checkFrameBeside(frame, tensor));
  FERRY_TRY(checkCanBeRead(frame.spec));
  FERRY_TRY_ASSIGN(const BoxMemory memory, checkBoxes(boxes, tensor));
  if (spec.resize.crop) {
    return invalid("the spec has a crop, and here the boxes are the crops");
  }
  if (tensor.memory.bytes == 0) {
    return Status::OK();
  }
  if (isEmpty(frame.spec)) {
    return invalid("the frame, {}, is empty", sizeAndFormat(frame.spec));
  }
  submission.writes(tensor);
  submission.reads(planesOf(frame));
  submission.reads(std::array{memory.numbers, memory.count});
  // Most boxes are far smaller than their frame.
  const long usualStep = static_cast<long>(frame.spec.width) * (FERRY_ONE_SAMPLE / 8) / static_cast<long>(spec.width);
  return submission.run([&](Encoder& encoder) {
    return onDeviceOf(tensor, encoder, [&](Encoder& local) {
      Resampling resampling(local, outputInto(tensor, type, spec));
      FERRY_TRY(resampling.add(frame, kindOf(frame.spec, spec.resize),
                               blankAxes(sizeOf(frame.spec), {spec.width, spec.height})));
      return resampling.enqueueFromTable(boxes.capacity, usualStep, [&](const ResamplingLaunch& launch) {
        return enqueueBoxPlacing(local, launch, readingOf(boxes, spec), memory);
      });
    });
  });
}

}  // namespace

Status boxesToTensor(const Destination& dst, TensorType type, const ConstFrame& frame, const DeviceBoxes& boxes,
                     const TensorSpec& spec, Stream stream) {
  return Submission::async("boxesToTensor", stream)
      .perform(fillFromBoxes, sideOf(dst), type, Access::ref(frame), boxes, spec);
}

}  // namespace ferry::inline FERRY_ABI::detail
