#include <map>
#include <variant>

#include "picture/resize/resampling.hpp"
#include "picture/resize/turning.hpp"
#include "picture/tensor/tensors.hpp"
#include "picture/warp/matrices.hpp"
#include "picture/warp/warping.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

RectF asSignedBox(Rect rect) {
  const auto signedly = [](std::size_t number) { return static_cast<float>(static_cast<std::ptrdiff_t>(number)); };
  return {signedly(rect.x), signedly(rect.y), signedly(rect.width), signedly(rect.height)};
}

/// An input is resampled along axes, or warped by a matrix.
using Geometry = std::variant<kernels::Axes, kernels::Homography>;

const ResizeOptions& optionsOf(const TensorInput& input, const TensorSpec& spec) {
  return input.resize ? *input.resize : spec.resize;
}

Orientation orientationOf(const TensorInput& input, const TensorSpec& spec) {
  return input.orientation.value_or(optionsOf(input, spec).orientation);
}

std::optional<WarpFilter> warpFilterFor(ResizeFilter filter) {
  switch (filter) {
    case ResizeFilter::Nearest:
      return WarpFilter::Nearest;
    case ResizeFilter::Bilinear:
      return WarpFilter::Bilinear;
    case ResizeFilter::Bicubic:
      return WarpFilter::Bicubic;
    default:
      return std::nullopt;
  }
}

PotentialValue<Geometry> checkWarpedInput(const TensorInput& input, const AffineMatrix& matrix,
                                          const TensorSpec& spec) {
  if (input.crop || input.box || input.orientation) {
    return invalid("it has a matrix, and so can have no crop, box or orientation");
  }
  if (!warpFilterFor(optionsOf(input, spec).filter)) {
    return invalid("it has a matrix, and so its filter must be Nearest, Bilinear or Bicubic");
  }
  FERRY_TRY(checkCanBeSampled(input.frame.spec()));
  FERRY_TRY_ASSIGN(const kernels::Homography homography, homographyOf(matrix));
  return Geometry(homography);
}

PotentialValue<Geometry> checkInput(const TensorInput& input, const TensorInput* previous, const Area& tensor,
                                    const TensorSpec& spec) {
  const FrameRef& frame = Access::ref(input.frame);
  // Crops of one frame usually come together.
  if (previous == nullptr || previous->frame != input.frame) {
    FERRY_TRY(checkFrameBeside(frame, tensor));
    FERRY_TRY(checkCanBeRead(frame.spec));
  }
  ResizeOptions options = optionsOf(input, spec);
  options.orientation = orientationOf(input, spec);
  if (input.resize || input.orientation) {
    FERRY_TRY(checkResizeOptions(options, {spec.width, spec.height}));
  }
  if (input.affine) {
    return checkWarpedInput(input, *input.affine, spec);
  }
  if (input.crop && input.box) {
    return invalid("it has both a crop and a box");
  }
  if (input.crop || input.box) {
    options.crop = input.crop ? asSignedBox(*input.crop) : input.box;
  }
  const PotentialValue<kernels::Axes> axes = axesFor(sizeOf(frame.spec), {spec.width, spec.height}, options);
  return axes.ok() ? PotentialValue(Geometry(axes.value())) : named(nameOf(frame.planes[0].memory), axes.status());
}

/// A batch whose inputs are checked.
struct TensorBatch {
  std::span<const TensorInput> inputs;
  std::span<const Geometry> geometries;
  const TensorSpec& spec;

  SourceKind kindAt(std::size_t slot) const { return kindOf(inputs[slot].frame.spec(), optionsOf(inputs[slot], spec)); }
};

/// The inputs of each orientation go together.
Status resampleInputs(Encoder& encoder, const ResampledOutput& output, const TensorBatch& batch) {
  std::map<Orientation, Resampling> resamplings;
  for (std::size_t slot = 0; slot < batch.inputs.size(); ++slot) {
    if (const auto* const axes = std::get_if<kernels::Axes>(&batch.geometries[slot])) {
      const Orientation orientation = orientationOf(batch.inputs[slot], batch.spec);
      if (!resamplings.contains(orientation)) {
        resamplings.try_emplace(orientation, encoder, turnedOutput(output, turnOf(orientation)));
      }
      Resampling& resampling = resamplings.at(orientation);
      resampling.moveTo(slot);
      FERRY_TRY(resampling.add(Access::ref(batch.inputs[slot].frame), batch.kindAt(slot), *axes));
    }
  }
  for (auto& [orientation, resampling] : resamplings) {
    FERRY_TRY(resampling.enqueue());
  }
  return Status::OK();
}

/// Each run of inputs of one kind goes together.
Status warpInputs(Encoder& encoder, const ResampledOutput& output, const TensorBatch& batch) {
  std::vector<WarpedPicture> pictures;
  for (std::size_t slot = 0; slot < batch.inputs.size(); ++slot) {
    if (const auto* const matrix = std::get_if<kernels::Homography>(&batch.geometries[slot])) {
      pictures.push_back({Access::ref(batch.inputs[slot].frame), *matrix, slot});
    }
  }
  for (auto start = pictures.begin(); start != pictures.end();) {
    const SourceKind kind = batch.kindAt(start->slot);
    const auto end = std::find_if(start, pictures.end(),
                                  [&](const WarpedPicture& other) { return batch.kindAt(other.slot) != kind; });
    const WarpOptions options{warpFilterFor(kind.filter).value_or(WarpFilter{}), Border::Colour,
                              std::bit_cast<Rgba>(kind.padding), kind.tone};
    FERRY_TRY(enqueueWarps(encoder, output, {std::exchange(start, end), end}, {}, options));
  }
  return Status::OK();
}

Status fillTensor(Submission& submission, const Side& dst, TensorType type, std::span<const TensorInput> inputs,
                  const TensorSpec& spec) {
  FERRY_TRY_ASSIGN(const Area tensor, checkTensor(dst, inputs.size(), spec));
  std::vector<Geometry> geometries;
  geometries.reserve(inputs.size());
  for (const TensorInput* previous = nullptr; const TensorInput& input : inputs) {
    const PotentialValue<Geometry> checked = checkInput(input, std::exchange(previous, &input), tensor, spec);
    FERRY_TRY(checked.ok() ? Status::OK() : named(fmt::format("input {}", geometries.size()), checked.status()));
    geometries.push_back(checked.value());
  }
  if (tensor.memory.bytes == 0) {
    return Status::OK();
  }
  submission.writes(tensor);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const FrameRef& frame = Access::ref(inputs[index].frame);
    if (const auto* const axes = std::get_if<kernels::Axes>(&geometries[index])) {
      declareRead(submission, frame, *axes);
    } else {
      submission.reads(planesOf(frame));
    }
  }
  return submission.run([&](Encoder& encoder) {
    return onDeviceOf(tensor, encoder, [&](Encoder& local) {
      const ResampledOutput output = outputInto(tensor, type, spec);
      FERRY_TRY(resampleInputs(local, output, {inputs, geometries, spec}));
      return warpInputs(local, output, {inputs, geometries, spec});
    });
  });
}

}  // namespace

Status toTensor(const Destination& dst, TensorType type, std::span<const TensorInput> inputs, const TensorSpec& spec,
                Stream stream) {
  return Submission::async("toTensor", stream).perform(fillTensor, sideOf(dst), type, inputs, spec);
}

}  // namespace ferry::inline FERRY_ABI::detail
