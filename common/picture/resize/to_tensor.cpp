#include <cmath>

#include <ferry/to_tensor.hpp>

#include "picture/frame/frame_memory.hpp"
#include "picture/resize/resampling.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/allocation/operands.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status checkTensorSpec(const TensorSpec& spec) {
  if (spec.layout > TensorLayout::NHWC || spec.channels > TensorChannels::Gray) {
    return invalid("{} and {} are not a TensorLayout and TensorChannels", static_cast<int>(spec.layout),
                   static_cast<int>(spec.channels));
  }
  if (spec.width > kMaxFrameSide || spec.height > kMaxFrameSide) {
    return invalid("{}x{} exceeds the limit of {} pixels a side", spec.width, spec.height, kMaxFrameSide);
  }
  for (std::size_t channel = 0; channel < spec.channelCount(); ++channel) {
    const float deviation = spec.deviation[channel];
    if (!std::isfinite(255 * spec.scale / deviation) || !std::isfinite(spec.mean[channel] / deviation)) {
      return invalid("channel {} has no finite values with the scale {}, mean {} and deviation {}", channel, spec.scale,
                     spec.mean[channel], deviation);
    }
  }
  return checkResizeOptions(spec.resize);
}

PotentialValue<Cutout> checkInput(const TensorInput& input, const Area& tensor) {
  const FrameRef& frame = Access::ref(input.frame);
  FERRY_TRY(checkFrame(frame, "the frame"));
  FERRY_TRY(checkCanBeRead(frame.spec));
  const Rect rect = input.crop.value_or(Rect{0, 0, frame.spec.width, frame.spec.height});
  if (rect.width == 0 || rect.height == 0 || !fits(rect.x, rect.width, frame.spec.width) ||
      !fits(rect.y, rect.height, frame.spec.height)) {
    return invalid("{}x{} at ({}, {}) is empty or does not fit in the {} frame {}", rect.width, rect.height, rect.x,
                   rect.y, sizeAndFormat(frame.spec), nameOf(frame.planes[0].memory));
  }
  if (std::ranges::any_of(planesOf(frame), [&](const Area& plane) { return shareBytes(plane, tensor); })) {
    return invalid("the frame and the tensor {} overlap", nameOf(tensor.memory));
  }
  return Cutout{frame, rect};
}

/// The crop, widened so that it splits no chroma sample.
FrameRef samplesOf(const Cutout& cutout) {
  const auto& [frame, rect] = cutout;
  const Subsampling step = cropStepOf(frame.spec);
  const std::size_t left = rect.x - rect.x % step.x;
  const std::size_t top = rect.y - rect.y % step.y;
  return cropFrame(frame, {left, top, std::min(roundUp(rect.x + rect.width, step.x), frame.spec.width) - left,
                           std::min(roundUp(rect.y + rect.height, step.y), frame.spec.height) - top});
}

/// The tensor's first picture, as a frame whose channels are those of `picture`.
KernelFrame asFrame(const Area& tensor, std::size_t elementBytes, const FrameSpec& picture, TensorLayout layout) {
  KernelFrame frame{shapeOf(picture), {tensor, tensor, tensor, tensor}};
  kernels::FrameShape& shape = frame.shape;
  constexpr std::array kCellsByHalfSize{kernels::CellByte, kernels::CellHalf, kernels::CellFloat};
  shape.cellType = kCellsByHalfSize[elementBytes / 2];
  shape.aligned = 1;
  for (kernels::ComponentShape& component : shape.components) {
    component.step = layout == TensorLayout::NCHW ? 1 : shape.componentCount;
    component.pitch = static_cast<long>(elementBytes * picture.width) * component.step;
    component.topRow =
        layout == TensorLayout::NCHW ? std::exchange(component.first, 0) * component.pitch * shape.height : 0;
  }
  return frame;
}

ResampledOutput outputFor(const Area& tensor, std::size_t elementBytes, const TensorSpec& spec) {
  constexpr std::array kFormats{PixelFormat::RGB, PixelFormat::BGR, PixelFormat::RGBA, PixelFormat::BGRA,
                                PixelFormat::Gray8};
  const auto byChannel = [&](const auto& numerator) {
    const auto of = [&](std::size_t channel) {
      return channel < spec.channelCount()
                 ? static_cast<float>(numerator(channel) / static_cast<double>(spec.deviation[channel]))
                 : 0.0F;
    };
    return kernels::float4{of(0), of(1), of(2), of(3)};
  };
  kernels::Target target{};
  target.gain = byChannel([&](std::size_t /*channel*/) { return 255 * static_cast<double>(spec.scale); });
  target.bias = byChannel([&](std::size_t channel) { return -static_cast<double>(spec.mean[channel]); });
  target.pictureStrideBytes = static_cast<long>(elementBytes * spec.elementsPerPicture());
  const FrameSpec picture{kFormats[static_cast<std::size_t>(spec.channels)], spec.width, spec.height};
  return {asFrame(tensor, elementBytes, picture, spec.layout), picture, target, true};
}

Status fillTensor(Submission& submission, const Side& dst, std::span<const TensorInput> inputs,
                  const TensorSpec& spec) {
  FERRY_TRY(dst.checkLive());
  FERRY_TRY(checkTensorSpec(spec));
  if (inputs.size() > kMaxTensorBatch) {
    return invalid("{} frames exceed the limit of {}", inputs.size(), kMaxTensorBatch);
  }
  const MemoryRef& memory = dst.operand.area.memory;
  const std::size_t elementBytes = dst.operand.elementBytes;
  const std::optional<std::size_t> elements = checkedProduct(inputs.size(), spec.elementsPerPicture());
  if (memory.kind != MemoryKind::Device) {
    return invalid("{} is not a Buffer", dst.label());
  }
  if (!elements || *elements > memory.bytes / elementBytes) {
    return invalid("{} has {} elements, too few for {} pictures of {}x{}x{}", dst.label(), memory.bytes / elementBytes,
                   inputs.size(), spec.width, spec.height, spec.channelCount());
  }
  const Area tensor = asRow(subRange(memory, 0, *elements, {elementBytes}));
  std::vector<Cutout> cutouts;
  for (const TensorInput& input : inputs) {
    const PotentialValue<Cutout> cutout = checkInput(input, tensor);
    FERRY_TRY(cutout.ok() ? Status::OK() : named(fmt::format("input {}", cutouts.size()), cutout.status()));
    cutouts.push_back(cutout.value());
  }
  if (*elements == 0) {
    return Status::OK();
  }
  submission.writes(tensor);
  if (checksHazards()) {
    for (const Cutout& cutout : cutouts) {
      submission.reads(planesOf(samplesOf(cutout)));
    }
  }
  return submission.run([&](Encoder& encoder) {
    return onDeviceOf(tensor, encoder, [&](Encoder& local) {
      return enqueueResampling(local, outputFor(tensor, elementBytes, spec), cutouts, spec.resize);
    });
  });
}

}  // namespace

Status toTensor(const Destination& dst, std::span<const TensorInput> inputs, const TensorSpec& spec, Stream stream) {
  return Submission::async("toTensor", stream).perform(fillTensor, sideOf(dst), inputs, spec);
}

}  // namespace ferry::inline FERRY_ABI::detail
