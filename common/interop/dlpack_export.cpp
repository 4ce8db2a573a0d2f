#include <array>

#include "base/layout/reach.hpp"
#include "interop/dlpack_abi.hpp"
#include "picture/frame/frames.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/seam/dlpack.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

constexpr std::int64_t kNoOrdering = -1;

/// A managed tensor, with all that it points to.
template <typename Managed>
struct Export {
  Managed managed{};
  Strides shape;
  Strides strides;
  Lease memory;
};

Status handOver(Encoder& producer, DLPackStream consumer) {
  if (consumer == kNoOrdering) {
    return Status::OK();
  }
  const bool hasStreams = backend::dlpackDeviceType() == dlpack::Cuda;
  if (consumer && (!hasStreams || *consumer <= 0)) {
    return invalid("the consumer's stream is {}, and must be None, -1{}", *consumer,
                   hasStreams ? " or positive" : ", since this device has no others");
  }
  if (!hasStreams) {
    return waitForStream(producer);
  }
  // The checker cannot follow the consumer's stream, so it takes this for the wait that it is elsewhere.
  hostHasSeen(producer.now());
  FERRY_TRY_ASSIGN(const MarkerPtr marker, producer.queue().markPendingWork());
  return marker ? backend::orderDLPackStream(consumer, marker->event()) : Status::OK();
}

template <typename Managed>
PotentialValue<Managed*> exportTensor(const TypedTensor& typed, Stream producer, DLPackStream consumer) {
  const auto& [view, type, mutability] = typed;
  FERRY_TRY_ASSIGN(Encoder encoder, Encoder::open(producer));
  collectLeases();
  FERRY_TRY(checkLive(view.memory, "the tensor"));
  if (std::same_as<Managed, dlpack::Legacy> && mutability == Mutability::ReadOnly) {
    return invalid("{} is const, and a legacy tensor cannot say so", nameOf(view.memory));
  }
  FERRY_TRY(encoder.checkLiveFor("an export"));
  FERRY_TRY(handOver(encoder, consumer));

  // The consumer calls the deleter as soon as it has queued its last use, on a stream that Ferry may not know.
  auto* const whole =
      new Export<Managed>{{},
                          view.shape,
                          view.placement.strides,
                          outlastingWork(leaseOf(view.memory), view.memory.device, ForeignWork::Awaited)};
  Address first = view.memory.address;
  first.offset += view.placement.offset * view.elementBytes;
  Managed& managed = whole->managed;
  managed.tensor = {first.object != nullptr ? first.object : first.pointer<void>(),
                    {backend::dlpackDeviceType(), view.memory.device},
                    static_cast<std::int32_t>(view.shape.size()),
                    type,
                    whole->shape.begin(),
                    whole->strides.begin(),
                    first.object != nullptr ? first.offset : 0};
  if (hasNoElements(view.shape)) {
    managed.tensor.data = nullptr;
    managed.tensor.byteOffset = 0;
  }
  managed.context = whole;
  managed.deleter = [](Managed* self) { delete static_cast<Export<Managed>*>(self->context); };
  if constexpr (std::same_as<Managed, dlpack::Versioned>) {
    managed.major = dlpack::kMajorVersion;
    managed.minor = dlpack::kMinorVersion;
    managed.flags = mutability == Mutability::ReadOnly ? dlpack::kReadOnly : 0;
  }
  return &managed;
}

}  // namespace

TypedTensor tensorOfPlane(const FrameRef& frame, std::size_t plane, Mutability mutability) {
  const Area rows = planeOf(frame, plane, MemoryKind::Device);
  if (rows.memory.claim == Claim::Invalid) {
    return {{rows.memory}};
  }
  if (frame.bottomUp) {
    return {{invalidView(MemoryKind::Device, "the frame lies bottom-up; export its flipped() view, or a copy")}};
  }
  const TexelFormat texel = describe(frame.spec.format).texelOf(plane);
  const auto channels = static_cast<std::size_t>(texel.channels);
  TensorRef samples = tensorOverRows(rows, {texel.channelBytes(), texel.channelBytes()});
  samples.shape = {samples.shape[0], samples.shape[1] / channels, channels};
  samples.placement.strides = {samples.placement.strides[0], texel.channels, 1};
  const bool isFloat = texel.type == ChannelType::F16 || texel.type == ChannelType::F32;
  return {samples,
          {isFloat ? DataType::Code::Float : DataType::Code::UInt, static_cast<std::uint8_t>(8 * texel.channelBytes())},
          mutability};
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<DLPackDevice> dlpackDevice(Device device) {
  FERRY_TRY_ASSIGN(const int index, detail::named("dlpackDevice", device.index()));
  return DLPackDevice{backend::dlpackDeviceType(), index};
}

PotentialValue<DLPackStream> dlpackStream(Stream stream) {
  FERRY_TRY_ASSIGN(const detail::Encoder encoder, detail::named("dlpackStream", detail::Encoder::open(stream)));
  return backend::dlpackDeviceType() == detail::dlpack::Cuda ? backend::dlpackStreamOf(encoder.expose()) : std::nullopt;
}

PotentialValue<DLManagedTensorVersioned*> toDLPack(const ExportedMemory& memory, Stream producer,
                                                   DLPackStream consumer) {
  FERRY_TRY_ASSIGN(auto* const managed,
                   detail::named("toDLPack", detail::exportTensor<detail::dlpack::Versioned>(
                                                 detail::Access::ref(memory), producer, consumer)));
  return reinterpret_cast<DLManagedTensorVersioned*>(managed);
}

PotentialValue<DLManagedTensor*> toLegacyDLPack(const ExportedMemory& memory, Stream producer, DLPackStream consumer) {
  FERRY_TRY_ASSIGN(auto* const managed,
                   detail::named("toLegacyDLPack", detail::exportTensor<detail::dlpack::Legacy>(
                                                       detail::Access::ref(memory), producer, consumer)));
  return reinterpret_cast<DLManagedTensor*>(managed);
}

}  // namespace ferry::inline FERRY_ABI
