#include "picture/resize/resampling.hpp"
#include "picture/resize/turning.hpp"
#include "picture/tensor/box_kernels.hpp"
#include "picture/tensor/tensors.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

kernels::BoxPlacing placingOf(const TensorSpec& spec) {
  return {.place = placeIn({spec.width, spec.height}, spec.resize),
          .turn = turnOf(spec.resize.orientation),
          .fit = static_cast<int>(spec.resize.fit),
          .roundsUp = int{spec.resize.filter == ResizeFilter::Nearest},
          .unused = 0};
}

Status fillFromBoxes(Submission& submission, const Side& dst, TensorType type, const FrameRef& frame,
                     const DeviceBoxes& boxes, const TensorSpec& spec) {
  FERRY_TRY_ASSIGN(const Area tensor, checkTensor(dst, boxes.capacity, spec));
  FERRY_TRY(checkFrameBeside(frame, tensor));
  FERRY_TRY(checkCanBeRead(frame.spec));
  FERRY_TRY_ASSIGN(const CheckedBoxes checked, checkBoxes(boxes, {"the tensor", {&tensor, 1}, tensor.memory.device}));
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
  submission.reads(std::array{checked.numbers, checked.count});
  // Most boxes are far smaller than their frame.
  const long usualStep = static_cast<long>(frame.spec.width) * (FERRY_ONE_SAMPLE / 8) / static_cast<long>(spec.width);
  return submission.run([&](Encoder& encoder) {
    return onDeviceOf(tensor, encoder, [&](Encoder& local) {
      const kernels::BoxPlacing placing = placingOf(spec);
      Resampling resampling(local, turnedOutput(outputInto(tensor, type, spec), placing.turn));
      FERRY_TRY(resampling.add(frame, kindOf(frame.spec, spec.resize),
                               blankAxes(sizeOf(frame.spec), turnedSize({spec.width, spec.height}, placing.turn))));
      return resampling.enqueueFromTable(boxes.capacity, usualStep, [&](const ResamplingLaunch& launch) {
        return enqueueBoxPlacing(local, launch, placing, checked);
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
