#include "picture/tensor/tensors.hpp"

#include <cmath>

#include "picture/frame/frames.hpp"
#include "picture/resize/geometry.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status checkTensorSpec(const TensorSpec& spec) {
  if (spec.layout > TensorLayout::NHWC || spec.channels > TensorChannels::Gray) {
    return invalid("{} and {} are not a TensorLayout and TensorChannels", static_cast<int>(spec.layout),
                   static_cast<int>(spec.channels));
  }
  FERRY_TRY(checkSpec(pictureSpecOf(spec)));
  for (std::size_t channel = 0; channel < spec.channelCount(); ++channel) {
    const float deviation = spec.deviation[channel];
    if (!std::isfinite(255 * spec.scale / deviation) || !std::isfinite(spec.mean[channel] / deviation)) {
      return invalid("channel {} has no finite values with the scale {}, mean {} and deviation {}", channel, spec.scale,
                     spec.mean[channel], deviation);
    }
  }
  return checkResizeOptions(spec.resize, {spec.width, spec.height});
}

int cellTypeOf(TensorType type) {
  switch (type) {
    case TensorType::Byte:
      return kernels::CellByte;
    case TensorType::Half:
      return kernels::CellHalf;
    case TensorType::BFloat:
      return kernels::CellBFloat;
    default:
      return kernels::CellFloat;
  }
}

}  // namespace

PotentialValue<Area> checkTensor(const Side& side, std::size_t pictures, const TensorSpec& spec) {
  FERRY_TRY(side.checkLive());
  FERRY_TRY(checkTensorSpec(spec));
  if (pictures > kMaxTensorBatch) {
    return invalid("{} pictures exceed the limit of {}", pictures, kMaxTensorBatch);
  }
  const MemoryRef& memory = side.operand.area.memory;
  const std::size_t elementBytes = side.operand.elementBytes;
  const std::optional<std::size_t> elements = checkedProduct(pictures, spec.elementsPerPicture());
  if (memory.kind != MemoryKind::Device) {
    return invalid("{} is not a Buffer", side.label());
  }
  if (!elements || *elements > memory.bytes / elementBytes) {
    return invalid("{} has {} elements, too few for {} pictures of {}x{}x{}", side.label(), memory.bytes / elementBytes,
                   pictures, spec.width, spec.height, spec.channelCount());
  }
  return asRow(subRange(memory, 0, *elements, {elementBytes}));
}

Status checkFrameBeside(const FrameRef& frame, const Area& tensor) {
  FERRY_TRY(checkFrame(frame, "the frame"));
  if (std::ranges::any_of(planesOf(frame), [&](const Area& plane) { return shareBytes(plane, tensor); })) {
    return invalid("the frame and the tensor {} overlap", nameOf(tensor.memory));
  }
  return Status::OK();
}

FrameSpec pictureSpecOf(const TensorSpec& spec) {
  constexpr std::array kFormats{PixelFormat::RGB, PixelFormat::BGR, PixelFormat::RGBA, PixelFormat::BGRA,
                                PixelFormat::Gray8};
  return {kFormats[static_cast<std::size_t>(spec.channels)],
          spec.width,
          spec.height,
          {.transfer = spec.transfer, .primaries = spec.primaries}};
}

KernelFrame asFrame(const Area& tensor, TensorType type, const TensorSpec& spec) {
  KernelFrame frame{shapeOf(pictureSpecOf(spec)), {tensor, tensor, tensor, tensor}};
  kernels::FrameShape& shape = frame.shape;
  shape.cellType = cellTypeOf(type);
  shape.aligned = 1;
  const bool planar = spec.layout == TensorLayout::NCHW;
  for (kernels::ComponentShape& component : shape.components) {
    component.step = planar ? 1 : shape.componentCount;
    component.pitch = long{kernels::bytesOfCell(shape.cellType)} * shape.width * component.step;
    component.topRow = planar ? std::exchange(component.first, 0) * component.pitch * shape.height : 0;
  }
  return frame;
}

ResampledOutput outputInto(const Area& tensor, TensorType type, const TensorSpec& spec) {
  // Bytes are stored from shares.
  const double unit = type == TensorType::Byte ? 255 : 1;
  const auto byChannel = [&](const auto& numerator) {
    const auto of = [&](std::size_t channel) {
      return channel < spec.channelCount()
                 ? static_cast<float>(numerator(channel) / static_cast<double>(spec.deviation[channel]) / unit)
                 : 0.0F;
    };
    return kernels::float4{of(0), of(1), of(2), of(3)};
  };
  ResampledOutput output{asFrame(tensor, type, spec), pictureSpecOf(spec), {}, true};
  kernels::Output& placing = output.placing;
  placing.normalises = 1;
  placing.gain = byChannel([&](std::size_t /*channel*/) { return 255 * static_cast<double>(spec.scale); });
  placing.bias = byChannel([&](std::size_t channel) { return -static_cast<double>(spec.mean[channel]); });
  placing.pictureStrideBytes =
      static_cast<long>(spec.elementsPerPicture()) * kernels::bytesOfCell(output.frame.shape.cellType);
  return output;
}

}  // namespace ferry::inline FERRY_ABI::detail
