// Other libraries' arrays, by DLPack or the buffer protocol.

#include <nanobind/stl/pair.h>

#include "array.hpp"
#include "base/arithmetic.hpp"
#include "base/layout/reach.hpp"
#include "foreign_streams.hpp"

namespace ferry::python {
namespace {

/// A copy on the device takes one more axis, for the bytes of an element.
constexpr int kMaxRank = static_cast<int>(kMaxAxes) - 1;
constexpr std::int64_t kMostBytes = std::int64_t{1} << 56U;
constexpr std::int64_t kUnordered = -1;

/// What either protocol says.
struct ForeignArray {
  std::byte* first = nullptr;
  DLPackDevice device{dlpack::Cpu, 0};
  DataType type{};
  int rank = 0;
  const std::int64_t* shape = nullptr;
  /// Null means packed.
  const std::int64_t* strides = nullptr;
  std::int64_t bytesPerStride = 1;
  bool isWritable = true;
  Owner owner{};
};

template <typename Byte>
Buffer<Byte> wrapped(Byte* start, std::size_t bytes) {
  if constexpr (detail::kAddressable<Byte>) {
    return Buffer<Byte>::wrap(start, bytes);
  } else {
    return {};
  }
}

Array geometryOf(const ForeignArray& foreign, const char* name) {
  if (foreign.rank < 0 || foreign.rank > kMaxRank) {
    refuse("{} has {} axes, and the most is {}", name, foreign.rank, kMaxRank);
  }
  if (foreign.type.lanes != 1 || foreign.type.bits == 0 || foreign.type.bits % 8 != 0) {
    refuse("the elements of {} are not single numbers of whole bytes", name);
  }
  const std::span shape(foreign.shape, static_cast<std::size_t>(foreign.rank));
  std::size_t bytes = foreign.type.bits / 8U;
  for (const std::int64_t size : shape) {
    bytes = detail::checkedProduct(bytes, static_cast<std::size_t>(size)).value_or(SIZE_MAX);
    if (bytes > kMostBytes || size < 0) {
      refuse("{} is larger than any memory", name);
    }
  }
  Array array = Array{}.reinterpreted(foreign.type, shape);
  for (std::size_t axis = 0; foreign.strides != nullptr && axis < array.rank(); ++axis) {
    if (array.shape[axis] > 1 &&
        __builtin_mul_overflow(foreign.strides[axis], foreign.bytesPerStride, &array.strideBytes[axis])) {
      refuse("the strides of {} are larger than any memory", name);
    }
  }
  return array;
}

Array arrayOver(ForeignArray foreign, const char* name) {
  Array array = geometryOf(foreign, name);
  const std::int32_t place = foreign.device.type;
  const bool isOnHost = place == dlpack::Cpu || place == dlpack::CudaHost;
  const bool isOnOurGpu = hasForeignStreams() && (place == dlpack::Cuda || place == dlpack::CudaManaged);
  if (!isOnHost && !isOnOurGpu) {
    refuse("{} is on a device that Ferry's {} backend cannot reach; copy it to the host, or install Ferry for CUDA",
           name, kBackendName);
  }
  Memory& memory = *(array.memory = std::make_shared<Memory>());
  if (array.packedBytes() > 0) {
    const std::optional reach = detail::reachOf(array.shape, {0, array.strideBytes});
    if (!reach || reach->lowest < -kMostBytes || reach->highest > kMostBytes || foreign.first == nullptr) {
      refuse("{} has no memory, or strides that are larger than any", name);
    }
    array.offsetBytes = -reach->lowest;
    memory.bytes = static_cast<std::size_t>(reach->highest - reach->lowest) + array.elementBytes();
  }
  std::byte* const start = foreign.first - array.offsetBytes;
  memory.onHost = isOnHost ? start : nullptr;
  if (!isOnHost || deviceIsHost()) {
    memory.onDevice = wrapped(start, memory.bytes);
    memory.device = isOnHost ? take(Device{}.index()) : foreign.device.id;
  }
  memory.isWritable = foreign.isWritable;
  memory.isShared = true;
  memory.owner = std::move(foreign.owner);
  return array;
}

template <typename Managed>
Array arrayOfTensor(Managed* managed, const char* name) {
  ForeignArray foreign{.owner = Owner(managed, [](Managed* dropped) {
                         if (dropped->deleter != nullptr) {
                           dropped->deleter(dropped);
                         }
                       })};
  if constexpr (std::same_as<Managed, dlpack::Versioned>) {
    if (managed->major != dlpack::kMajorVersion) {
      refuse("{} speaks DLPack {}, and Ferry {}", name, managed->major, dlpack::kMajorVersion);
    }
    foreign.isWritable = (managed->flags & dlpack::kReadOnly) == 0;
  }
  const dlpack::Tensor& tensor = managed->tensor;
  foreign.first = static_cast<std::byte*>(tensor.data) + tensor.byteOffset;
  foreign.device = tensor.device;
  foreign.type = tensor.type;
  foreign.rank = tensor.rank;
  foreign.shape = tensor.shape;
  foreign.strides = tensor.strides;
  foreign.bytesPerStride = tensor.type.bits / 8;
  return arrayOver(std::move(foreign), name);
}

nb::object capsuleFrom(nb::handle producer, DLPackStream stream) {
  const nb::object number = stream ? nb::cast(*stream) : nb::none();
  try {
    return producer.attr("__dlpack__")(nb::arg("stream") = number,
                                       nb::arg("max_version") = nb::make_tuple(dlpack::kMajorVersion, 0));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) {
      throw;
    }
  }
  return producer.attr("__dlpack__")(nb::arg("stream") = number);  // From before DLPack 1.0.
}

template <typename Managed>
std::optional<Array> consume(nb::handle capsule, const char* fresh, const char* used, const char* name) {
  if (PyCapsule_IsValid(capsule.ptr(), fresh) == 0) {
    return std::nullopt;
  }
  auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), fresh));
  PyCapsule_SetName(capsule.ptr(), used);
  return arrayOfTensor(managed, name);
}

Array arrayByDLPack(const Argument& argument, Library library) {
  if (const ExchangeTable* const table = library == Library::PyTorch ? pytorchExchangeTable() : nullptr) {
    dlpack::Versioned* managed = nullptr;
    if (table->tensorOfObject(argument.object.ptr(), &managed) != 0) {
      throw nb::python_error();
    }
    return arrayOfTensor(managed, argument.name);
  }
  std::pair<int, int> device;
  if (!nb::try_cast(argument.object.attr("__dlpack_device__")(), device)) {
    argument.mustBe("an array whose __dlpack_device__ gives two numbers");
  }
  // Each call orders itself against the two libraries that it knows. Any other is asked to do that, once.
  SharedStream consumer;
  DLPackStream number;
  if (hasForeignStreams() && (device.first == dlpack::Cuda || device.first == dlpack::CudaManaged)) {
    consumer = library == Library::Other ? currentStream(device.second) : nullptr;
    number = consumer ? dlpackNumberOf(*consumer) : kUnordered;
  }
  const nb::object capsule = capsuleFrom(argument.object, number);
  std::optional array =
      consume<dlpack::Versioned>(capsule, "dltensor_versioned", "used_dltensor_versioned", argument.name);
  array = array ? array : consume<dlpack::Legacy>(capsule, "dltensor", "used_dltensor", argument.name);
  if (!array) {
    argument.mustBe("an array whose __dlpack__ gives a tensor");
  }
  array->memory->lastUser = consumer;
  return *array;
}

DataType typeOfBuffer(const Py_buffer& buffer, const char* name) {
  std::string_view format = buffer.format != nullptr ? buffer.format : "B";
  format.remove_prefix(format.find_first_of(buffer.itemsize == 1 ? "@=<>!" : "@=<") == 0 ? 1 : 0);
  using enum DataType::Code;
  for (const auto& [letters, code] :
       {std::pair<std::string_view, DataType::Code>("BHILQc", UInt), {"bhilq", Int}, {"efd", Float}, {"?", Bool}}) {
    if (format.size() == 1 && letters.find(format) != std::string_view::npos) {
      return {code, static_cast<std::uint8_t>(8 * buffer.itemsize)};
    }
  }
  refuse("the elements of {} are '{}', which is no little-endian number", name, format);
}

std::optional<Array> arrayOfBuffer(const Argument& argument) {
  const std::shared_ptr<Py_buffer> buffer(new Py_buffer{}, [](Py_buffer* dropped) {
    PyBuffer_Release(dropped);
    delete dropped;
  });
  if (PyObject_GetBuffer(argument.object.ptr(), buffer.get(), PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return std::nullopt;
  }
  return arrayOver({.first = static_cast<std::byte*>(buffer->buf),
                    .type = typeOfBuffer(*buffer, argument.name),
                    .rank = buffer->ndim,
                    .shape = buffer->shape,
                    .strides = buffer->strides,
                    .isWritable = buffer->readonly == 0,
                    .owner = buffer},
                   argument.name);
}

}  // namespace

std::optional<Array> importArray(const Argument& argument) {
  if (!argument.isGiven()) {
    return std::nullopt;
  }
  if (const Array* own = nullptr; nb::try_cast(argument.object, own)) {
    return *own;
  }
  const Library library = libraryOf(argument.object);
  if (library == Library::Other && PyObject_CheckBuffer(argument.object.ptr()) != 0) {
    if (std::optional array = arrayOfBuffer(argument)) {
      return array;
    }
  }
  if (library == Library::Other && !nb::hasattr(argument.object, "__dlpack__")) {
    return std::nullopt;
  }
  Array array = arrayByDLPack(argument, library);
  // DLPack has no word for a view whose sign PyTorch has yet to change, such as that of `z.conj().imag`.
  if (library == Library::PyTorch && array.type.code == DataType::Code::Float &&
      argument.object.attr("is_neg")().is(Py_True)) {
    refuse("{} is a negated view, whose memory has the other sign; pass its resolve_neg()", argument.name);
  }
  array.memory->library = library;
  return array;
}

void read(const Argument& argument, Array& target) {
  std::optional array = importArray(argument);
  if (!array) {
    argument.mustBe("an array that speaks DLPack or the buffer protocol");
  }
  target = std::move(*array);
}

}  // namespace ferry::python
