#include "picture/resize/geometry.hpp"
#include "picture/resize/resampling.hpp"
#include "picture/resize/tensors.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

RectF asSignedBox(Rect rect) {
  const auto signedly = [](std::size_t number) { return static_cast<float>(static_cast<std::ptrdiff_t>(number)); };
  return {signedly(rect.x), signedly(rect.y), signedly(rect.width), signedly(rect.height)};
}

PotentialValue<kernels::Axes> checkInput(const TensorInput& input, const Area& tensor, const TensorSpec& spec) {
  const FrameRef& frame = Access::ref(input.frame);
  FERRY_TRY(checkFrameBeside(frame, tensor));
  FERRY_TRY(checkCanBeRead(frame.spec));
  ResizeOptions options = input.resize.value_or(spec.resize);
  if (input.resize) {
    FERRY_TRY(checkResizeOptions(options, {spec.width, spec.height}));
  }
  if (input.crop && input.box) {
    return invalid("it has both a crop and a box");
  }
  if (input.crop || input.box) {
    options.crop = input.crop ? asSignedBox(*input.crop) : input.box;
  }
  const PotentialValue<kernels::Axes> axes = axesFor(sizeOf(frame.spec), {spec.width, spec.height}, options);
  return axes.ok() ? axes : named(nameOf(frame.planes[0].memory), axes.status());
}

Status fillTensor(Submission& submission, const Side& dst, TensorType type, std::span<const TensorInput> inputs,
                  const TensorSpec& spec) {
  FERRY_TRY_ASSIGN(const Area tensor, checkTensor(dst, inputs.size(), spec));
  std::vector<kernels::Axes> axes;
  axes.reserve(inputs.size());
  for (const TensorInput& input : inputs) {
    const PotentialValue<kernels::Axes> checked = checkInput(input, tensor, spec);
    FERRY_TRY(checked.ok() ? Status::OK() : named(fmt::format("input {}", axes.size()), checked.status()));
    axes.push_back(checked.value());
  }
  if (tensor.memory.bytes == 0) {
    return Status::OK();
  }
  submission.writes(tensor);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    declareRead(submission, Access::ref(inputs[index].frame), axes[index]);
  }
  return submission.run([&](Encoder& encoder) {
    return onDeviceOf(tensor, encoder, [&](Encoder& local) {
      Resampling resampling(local, outputInto(tensor, type, spec));
      for (std::size_t index = 0; const TensorInput& input : inputs) {
        const FrameRef& frame = Access::ref(input.frame);
        FERRY_TRY(resampling.add(frame, kindOf(frame.spec, input.resize ? *input.resize : spec.resize), axes[index++]));
      }
      return resampling.enqueue();
    });
  });
}

}  // namespace

Status toTensor(const Destination& dst, TensorType type, std::span<const TensorInput> inputs, const TensorSpec& spec,
                Stream stream) {
  return Submission::async("toTensor", stream).perform(fillTensor, sideOf(dst), type, inputs, spec);
}

}  // namespace ferry::inline FERRY_ABI::detail
