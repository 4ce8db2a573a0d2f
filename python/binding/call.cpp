#include "call.hpp"

#include <ferry/rearrange.hpp>

#include "base/arithmetic.hpp"
#include "held_owners.hpp"

namespace ferry::python {
namespace {

thread_local RecordingScope* recordingScope = nullptr;

void order(const SharedStream& later, const SharedStream& earlier) {
  if (earlier && later && earlier != later) {
    check(later->handle->synchronizeOnStream(earlier->handle));
  }
}

std::size_t bytesFor(DataType type, const Extents& shape) {
  std::size_t bytes = type.bits / 8U;
  for (const std::size_t size : shape) {
    bytes = detail::checkedProduct(bytes, size).value_or(SIZE_MAX);
  }
  return bytes;
}

template <typename Byte>
Byte* addressOf(const Buffer<Byte>& buffer) {
  if constexpr (detail::kAddressable<Byte>) {
    return buffer.devicePtr();
  } else {
    return nullptr;
  }
}

TensorView<std::byte> bytesOf(Array array) {
  array.shape.push_back(array.elementBytes());
  array.strideBytes.push_back(1);
  return tensorView(array.memory->onDevice.value_or(Buffer<std::byte>()), array.shape,
                    Placement{static_cast<std::size_t>(array.offsetBytes), array.strideBytes});
}

template <typename Operand>
Operand startOf(const Array& array) {
  return array.memory->onDevice ? Operand(array.deviceBytes()) : Operand(array.hostBytes());
}

Layout2D layoutOf(const Array& plane) {
  const std::size_t rowBytes = plane.shape[1] * plane.shape[2] * plane.elementBytes();
  return {rowBytes, plane.shape[0], plane.shape[0] > 1 ? static_cast<std::size_t>(plane.strideBytes[0]) : rowBytes};
}

Array upsideDown(const Array& plane) {
  Array flipped = plane.sliced(0, plane.shape[0] - 1, plane.shape[0]);
  flipped.strideBytes[0] = -plane.strideBytes[0];
  return flipped;
}

}  // namespace

RecordingScope::RecordingScope(SharedStream recordedStream)
    : stream(std::move(recordedStream)), outer(std::exchange(recordingScope, this)) {}

RecordingScope::~RecordingScope() { recordingScope = outer; }

bool isRecording() { return recordingScope != nullptr; }

void refuseToRecord(std::string_view reason) {
  raise({Origin::Input, ErrType::UnsupportedAction, fmt::format("in a recording, {}", reason)});
}

Call::~Call() {
  // After a failure too, since some of its work may be queued.
  for (const SharedStream& neighbour : neighbours_) {
    if (neighbour && neighbour != stream_) {
      static_cast<void>(neighbour->handle->synchronizeOnStream(stream_->handle));
    }
  }
}

Stream Call::stream() {
  if (isRecording()) {
    return recordingScope->stream->handle;
  }
  useDevice({});
  return stream_->handle;
}

void Call::useDevice(Device device) {
  if (!stream_ && !isRecording()) {
    stream_ = currentStream(take(device.index()));
  }
}

void Call::use(const SharedMemory& memory) {
  if (isRecording()) {
    if (!memory->onDevice) {
      refuseToRecord("pictures, boxes and counts must be arrays on the device: float32 for boxes, and no lists");
    }
    recordingScope->memories.push_back(memory);
    return;
  }
  useDevice(memory->onDevice ? Device(memory->device) : Device{});
  if (memory->onDevice && memory->device != stream_->device) {
    refuse("an array is on device {}, and the call works on device {}", memory->device, stream_->device);
  }
  order(stream_, memory->lastUser);
  memory->lastUser = stream_;
  memories_.push_back(memory);
  if (!memory->isShared) {
    return;
  }
  if (memory->onHost != nullptr) {
    usesSharedHostMemory_ = true;
    return;
  }
  // Memory that was exported, or came from elsewhere, may be in the hands of either library.
  for (const Library library : {Library::PyTorch, Library::CuPy}) {
    SharedStream& neighbour = neighbours_[library == Library::PyTorch ? 0 : 1];
    if (!neighbour && (memory->library == library || (memory->library == Library::Other && isInUse(library)))) {
      neighbour = currentStream(stream_->device, library);
      order(stream_, neighbour);
    }
  }
}

Array Call::allocate(DataType type, const Extents& shape) {
  constexpr std::string_view kName = "Python";
  const auto memory = std::make_shared<Memory>();
  const Stream on = stream();
  memory->bytes = bytesFor(type, shape);
  memory->device = (isRecording() ? recordingScope->stream : stream_)->device;
  memory->pooled = take(withoutGil([&] {
    return isRecording() ? uniqueBuffer<std::byte>(memory->bytes, kName, Device(memory->device))
                         : uniqueBufferAsync<std::byte>(memory->bytes, kName, on);
  }));
  memory->onDevice = memory->pooled.borrow();
  memory->onHost = deviceIsHost() ? addressOf(memory->pooled.borrow()) : nullptr;
  use(memory);
  return Array{memory}.reinterpreted(type, shape);
}

Picture Call::allocate(const FrameSpec& spec) {
  return packedPicture(spec, allocate(kUInt8, {checked(spec).packedBytes()}));
}

Array Call::allocateOnHost(DataType type, const Extents& shape) {
  const auto memory = std::make_shared<Memory>();
  memory->bytes = bytesFor(type, shape);
  const std::shared_ptr bytes = std::make_unique_for_overwrite<std::byte[]>(memory->bytes);
  memory->onHost = bytes.get();
  memory->owner = bytes;
  return Array{memory}.reinterpreted(type, shape);
}

void Call::copy(const Array& dst, const Array& src) {
  use(src.memory);
  use(dst.memory);
  if (dst.packedBytes() == 0) {
    return;
  }
  if (dst.memory->onDevice && src.memory->onDevice && !(dst.isPacked() && src.isPacked())) {
    queue([&](Stream on) { return copyTensor(bytesOf(dst), bytesOf(src)).run(on); });
  } else if (dst.memory->onDevice || src.memory->onDevice) {
    copyAcrossTheBus(dst, src);
  } else {
    waitFor(stream());
    withoutGil([&] { copyOnHost(dst, src); });
  }
}

/// An end that is not packed is first packed on its own side.
void Call::copyAcrossTheBus(const Array& dst, const Array& src) {
  if (!src.isPacked() || !dst.isPacked()) {
    const Array& strided = src.isPacked() ? dst : src;
    const Array between =
        strided.memory->onDevice ? allocate(src.type, src.shape) : allocateOnHost(src.type, src.shape);
    copy(between, src);
    copy(dst, between);
    return;
  }
  const std::size_t bytes = dst.packedBytes();
  queue([&](Stream on) { return memcpyAsync(startOf<Destination>(dst), startOf<LastingSource>(src), bytes, on); });
}

Array Call::usable(const Array& array, Access access, bool fits, Place standInPlace) {
  if (access != Access::Read && !array.memory->isWritable) {
    refuse("the destination is read-only");
  }
  use(array.memory);
  if (fits) {
    return array;
  }
  Array standIn =
      standInPlace == Place::Device ? allocate(array.type, array.shape) : allocateOnHost(array.type, array.shape);
  if (access != Access::Write) {
    copy(standIn, array);
  }
  if (access != Access::Read) {
    use(standIn.memory);
    copiesBack_.emplace_back(array, standIn);
  }
  return standIn;
}

Frame Call::frameOf(const Picture& picture, Access access, Format format) {
  const Array& first = picture.planes[0];
  if (!isRows(first)) {
    const PixelFormatInfo& info = describe(picture.spec.format);
    if (info.planeCount() == 1 && info.model != ColourModel::Bayer && isRows(upsideDown(first))) {
      return frameOf({picture.spec, {upsideDown(first)}}, access, format).flipped();
    }
    if (const std::optional alike = format == Format::AnyAlike ? inFormatOfItsLayout(picture) : std::nullopt) {
      return frameOf(*alike, access);
    }
  }
  Frame::PlaneList planes;
  planes.reserve(kMaxPlanes);
  for (const Array& given : std::span(picture.planes).first(picture.planeCount())) {
    const Array plane = usable(given, access, isRows(given), given.memory->onDevice ? Place::Device : Place::Host);
    if (plane.memory->onDevice) {
      planes.emplace_back(pitched(plane.deviceBytes(), layoutOf(plane)));
    } else {
      planes.emplace_back(pitched(plane.hostBytes(), layoutOf(plane)));
    }
  }
  return take(Frame::wrapPlanes(picture.spec, planes));
}

Buffer2D Call::rowsOnDevice(const Array& plane, Access access) {
  const Array rows = usable(plane, access, plane.memory->onDevice && isRows(plane), Place::Device);
  return pitched(rows.deviceBytes(), layoutOf(rows));
}

std::optional<ConstFrame> Call::maskIn(const Argument& argument) {
  return argument.isGiven() ? std::optional<ConstFrame>(frameOf(argument.as<Picture>(), Access::Read)) : std::nullopt;
}

void Call::finish() {
  for (const auto& [dst, standIn] : std::exchange(copiesBack_, {})) {
    copy(dst, standIn);
  }
  if (isRecording() || !stream_) {
    return;
  }
  for (const SharedMemory& memory : memories_) {
    order(memory->lastUser, stream_);  // Another thread may have taken it over while this one queued its work.
  }
  for (SharedStream& neighbour : neighbours_) {
    order(std::exchange(neighbour, nullptr), stream_);
  }
  if (usesSharedHostMemory_ && !isStreamNamed_) {
    waitFor(stream());
  }
}

}  // namespace ferry::python
