#include <cmath>

#include "picture/resize/resampling.hpp"
#include "picture/resize/turning.hpp"
#include "picture/tensor/tensors.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

PotentialValue<Denormalisation> denormalisationOf(const TensorSpec& spec) {
  Denormalisation values{};
  for (std::size_t channel = 0; channel < spec.channelCount(); ++channel) {
    const float deviation = spec.deviation[channel];
    if (!std::isfinite(deviation / spec.scale) || !std::isfinite(spec.mean[channel] / spec.scale)) {
      return invalid("the scale {} and the deviation {} of channel {} cannot be undone", spec.scale, deviation,
                     channel);
    }
    values.gain[channel] = static_cast<double>(deviation) / static_cast<double>(spec.scale);
    values.bias[channel] = static_cast<double>(spec.mean[channel]) / static_cast<double>(spec.scale);
  }
  return values;
}

Status emptyTensor(Submission& submission, const FrameRef& dst, const Side& src, TensorType type,
                   const TensorSpec& spec) {
  FERRY_TRY_ASSIGN(const Area tensor, checkTensor(src, 1, spec));
  FERRY_TRY(checkFrameBeside(dst, tensor));
  FERRY_TRY(checkPlanesAreApart(dst));
  FERRY_TRY(checkColourCanBeWritten(dst.spec));
  SourceKind kind = kindOf(pictureSpecOf(spec), spec.resize);
  FERRY_TRY_ASSIGN(kind.tensor, denormalisationOf(spec));
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  if (tensor.memory.bytes == 0) {
    return invalid("the tensor's picture, {}x{}, is empty, and the frame is not", spec.width, spec.height);
  }
  FERRY_TRY_ASSIGN(const kernels::Axes forward,
                   turnedAxesFor(sizeOf(dst.spec), {spec.width, spec.height}, spec.resize));
  submission.writes(planesOf(dst));
  submission.reads(tensor);
  return submission.run([&](Encoder& encoder) {
    return onDeviceOf(tensor, encoder, [&](Encoder& local) {
      return resampleInto(local, dst, oppositeOf(turnOf(spec.resize.orientation)), [&](Resampling& resampling) {
        return resampling.add(asFrame(tensor, type, spec), kind, inverseOf(forward, spec.resize.filter));
      });
    });
  });
}

}  // namespace

Status fromTensor(const Frame& dst, const Source& src, TensorType type, const TensorSpec& spec, Stream stream) {
  return Submission::async("fromTensor", stream).perform(emptyTensor, Access::ref(dst), sideOf(src), type, spec);
}

}  // namespace ferry::inline FERRY_ABI::detail
