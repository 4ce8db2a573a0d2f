// What ferry.Array can do: copies, and the way out by DLPack.

#include <nanobind/stl/string.h>

#include "foreign_streams.hpp"
#include "module.hpp"

namespace ferry::python {
namespace {

/// A managed tensor, with all that it points to.
template <typename Managed>
struct Export {
  static constexpr const char* kCapsuleName =
      std::same_as<Managed, dlpack::Versioned> ? "dltensor_versioned" : "dltensor";

  Managed managed{};
  Strides shape;
  Strides strides;
  SharedMemory memory;
  /// From `toDLPack`, which keeps the pool from reusing the memory while work on any stream may still use it.
  std::shared_ptr<dlpack::Versioned> lease;
};

bool isExportedFromDevice(const Memory& memory) {
  return memory.onHost == nullptr && memory.onDevice && hasForeignStreams();
}

/// Consumers reach host memory and CUDA's, and PyTorch takes no negative strides.
bool canBeShared(const Array& array) {
  const auto size = static_cast<std::int64_t>(array.elementBytes());
  return (array.memory->onHost != nullptr || isExportedFromDevice(*array.memory)) &&
         std::ranges::all_of(array.strideBytes, [&](std::int64_t stride) { return stride >= 0 && stride % size == 0; });
}

Array copyOf(const Array& array, bool toHost) {
  Call call;
  call.use(array.memory);
  Array copy = toHost && !deviceIsHost() ? Call::allocateOnHost(array.type, array.shape)
                                         : call.allocate(array.type, array.shape);
  call.copy(copy, array);
  call.finish();
  return copy;
}

void checkNotRecording() {
  if (isRecording()) {
    refuseToRecord("an array has no values yet; use it after a replay");
  }
}

/// Once it returns, the host may use the memory.
void settle(const Memory& memory) {
  if (const SharedStream stream = memory.lastUser) {
    waitFor(stream->handle);
  }
}

std::shared_ptr<dlpack::Versioned> handOver(const SharedMemory& memory, DLPackStream consumer) {
  if (memory->isShared || !memory->lastUser) {
    Call().use(memory);
  }
  const SharedStream producer = memory->lastUser;
  const bool isOrdered = producer->number && dlpackNumberOf(*producer) == consumer.value_or(1);
  const Buffer<std::uint8_t> bytes = memory->onDevice.value_or(Buffer<std::byte>()).as<std::uint8_t>();
  auto* const lease = take(toDLPack(bytes, producer->handle, isOrdered ? -1 : consumer));
  return {reinterpret_cast<dlpack::Versioned*>(lease), [](dlpack::Versioned* dropped) { dropped->deleter(dropped); }};
}

template <typename Managed>
nb::object capsuleOf(const Array& array, DLPackStream consumer, bool isCopy) {
  auto whole = std::make_unique<Export<Managed>>(Managed{}, array.shape, array.strideBytes, array.memory);
  for (std::int64_t& stride : whole->strides) {
    stride /= static_cast<std::int64_t>(array.elementBytes());
  }
  Managed& managed = whole->managed;
  managed.tensor = {array.memory->onHost,
                    {dlpack::Cpu, 0},
                    static_cast<std::int32_t>(array.rank()),
                    array.type,
                    whole->shape.begin(),
                    whole->strides.begin(),
                    0};
  if (isExportedFromDevice(*array.memory)) {
    whole->lease = handOver(array.memory, consumer);
    managed.tensor.data = whole->lease->tensor.data;
    managed.tensor.device = whole->lease->tensor.device;
  } else {
    settle(*array.memory);
  }
  managed.tensor.data =
      array.packedBytes() > 0 ? static_cast<std::byte*>(managed.tensor.data) + array.offsetBytes : nullptr;
  if constexpr (std::same_as<Managed, dlpack::Versioned>) {
    constexpr std::uint64_t kCopied = 2;
    managed.major = dlpack::kMajorVersion;
    managed.flags = (array.memory->isWritable ? 0 : dlpack::kReadOnly) | (isCopy ? kCopied : 0);
  }
  array.memory->isShared = true;
  managed.context = whole.release();
  managed.deleter = [](Managed* self) { delete static_cast<Export<Managed>*>(self->context); };
  return nb::steal(PyCapsule_New(&managed, Export<Managed>::kCapsuleName, [](PyObject* capsule) {
    // A consumer renames the capsule, and calls the deleter itself.
    if (PyCapsule_IsValid(capsule, Export<Managed>::kCapsuleName) != 0) {
      auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Export<Managed>::kCapsuleName));
      unused->deleter(unused);
    }
  }));
}

nb::tuple dlpackDeviceOf(const Array& array) {
  return isExportedFromDevice(*array.memory) ? nb::make_tuple(+dlpack::Cuda, array.memory->device)
                                             : nb::make_tuple(+dlpack::Cpu, 0);
}

nb::object toCapsule(const Arguments& arguments) {
  checkNotRecording();
  const auto& array = selfIn<Array>(arguments);
  const auto version = arguments["max_version"].valueOr(std::vector<std::size_t>{0});
  const bool isVersioned = !version.empty() && version[0] >= dlpack::kMajorVersion;
  const Argument copy = arguments["copy"];
  std::ptrdiff_t place = isExportedFromDevice(*array.memory) ? dlpack::Cuda : dlpack::Cpu;
  bool moves = false;
  if (const Argument wanted = arguments["dl_device"]; wanted.isGiven()) {
    std::ptrdiff_t index = 0;
    wanted.unpack(place, index);
    moves = !nb::make_tuple(place, index).equal(dlpackDeviceOf(array));
    if (moves && place != dlpack::Cpu) {
      throw nb::buffer_error("an array can be exported to its own device or to the host, and to no other");
    }
  }
  const bool needsCopy = moves || !canBeShared(array) || (!isVersioned && !array.memory->isWritable);
  if (needsCopy && !copy.valueOr(true)) {
    throw nb::buffer_error("this array cannot be exported like that without a copy");
  }
  const bool isCopy = needsCopy || copy.valueOr(false);
  const Array exported = isCopy ? copyOf(array, place == dlpack::Cpu) : array;
  const auto consumer = arguments["stream"].valueOr(std::optional<std::ptrdiff_t>());
  return isVersioned ? capsuleOf<dlpack::Versioned>(exported, consumer, isCopy)
                     : capsuleOf<dlpack::Legacy>(exported, consumer, isCopy);
}

nb::bytes toBytes(const Arguments& arguments) {
  checkNotRecording();
  const auto& array = selfIn<Array>(arguments);
  const Array packed = array.memory->onHost != nullptr && array.isPacked() ? array : copyOf(array, true);
  settle(*packed.memory);
  return nb::bytes(packed.hostBytes(), packed.packedBytes());
}

nb::tuple shapeOf(const Array& array) {
  nb::list sizes;
  for (const std::size_t size : array.shape) {
    sizes.append(size);
  }
  return nb::tuple(sizes);
}

}  // namespace

void defineArrays(nb::module_& module) {
  defineBase<Array>(module, "Array")
      .def_prop_ro("shape", shapeOf)
      .def_prop_ro("dtype", [](const Array& array) { return nameOf(array.type); })
      .def("__dlpack_device__", dlpackDeviceOf);
  define(module, "to_capsule", toCapsule);
  define(module, "to_bytes", toBytes);
}

}  // namespace ferry::python
