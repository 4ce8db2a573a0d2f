#include <array>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "base/layout/reach.hpp"
#include "interop/dlpack_abi.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/seam/dlpack.hpp"
#include "transfer/raster/tensor_view.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

std::string inWords(DLPackDevice device) {
  constexpr std::array<std::string_view, 5> kNames{"", "cpu", "cuda", "cuda_host", "opencl"};
  const bool known = device.type >= dlpack::Cpu && device.type <= dlpack::OpenCl;
  return known ? fmt::format("{}:{}", kNames[static_cast<std::size_t>(device.type)], device.id)
               : fmt::format("a device of type {}", device.type);
}

std::string inWords(DataType type) {
  constexpr std::array<std::string_view, 7> kNames{"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const auto code = static_cast<std::size_t>(type.code);
  const std::string name = code < kNames.size() ? fmt::format("{}{}", kNames[code], type.bits)
                                                : fmt::format("type {} of {} bits", code, type.bits);
  return type.lanes == 1 ? name : fmt::format("{}x{}", name, type.lanes);
}

PotentialValue<TensorRef> geometryOf(const dlpack::Tensor& tensor) {
  if (tensor.rank < 0 || static_cast<std::size_t>(tensor.rank) > kMaxAxes) {
    return invalid("it has {} axes, and the most is {}", tensor.rank, kMaxAxes);
  }
  if (tensor.rank > 0 && tensor.shape == nullptr) {
    return invalid("its shape is null");
  }
  if (tensor.type.bits == 0 || tensor.type.bits % 8 != 0 || tensor.type.lanes == 0) {
    return failure(ErrType::UnsupportedAction, "its elements, {}, are not whole bytes", inWords(tensor.type));
  }
  const std::span shape(tensor.shape, static_cast<std::size_t>(tensor.rank));
  if (const auto negative = std::ranges::find_if(shape, [](std::int64_t size) { return size < 0; });
      negative != shape.end()) {
    return invalid("the size of axis {} is {}", negative - shape.begin(), *negative);
  }
  return TensorRef{.elementBytes = std::size_t{tensor.type.bits} / 8 * tensor.type.lanes,
                   .shape = shape,
                   .placement = {0, tensor.strides != nullptr ? Strides(std::span(tensor.strides, shape.size()))
                                                              : packedStrides(shape)}};
}

/// Sets the memory to the span of the elements, and the offset to that of the first in it.
Status locate(TensorRef& view, const dlpack::Tensor& tensor, int device) {
  view.memory.device = device;
  if (hasNoElements(view.shape)) {
    return Status::OK();
  }
  if (tensor.data == nullptr) {
    return invalid("its data is null");
  }
  constexpr std::size_t kMostBytes = std::size_t{1} << 56U;
  const std::optional<ElementReach> reach = reachOf(view.shape, view.placement);
  const auto mostElements = static_cast<std::int64_t>(kMostBytes / view.elementBytes);
  if (!reach || reach->lowest < -mostElements || reach->highest > mostElements || tensor.byteOffset > kMostBytes) {
    return invalid("the offsets of {} are larger than any memory", inBraces(view.shape));
  }
  const auto elementBytes = static_cast<std::int64_t>(view.elementBytes);
  view.placement.offset = static_cast<std::size_t>(-reach->lowest);
  FERRY_TRY_ASSIGN(
      view.memory,
      backend::memoryOfTensor(tensor.data, static_cast<std::int64_t>(tensor.byteOffset) + reach->lowest * elementBytes,
                              static_cast<std::size_t>((reach->highest - reach->lowest + 1) * elementBytes), device));
  if (view.memory.device != device) {
    return invalid("it says that it is on device {}, and its data is on device {}", device, view.memory.device);
  }
  return Status::OK();
}

PotentialValue<TypedTensor> importTensor(const dlpack::Tensor& tensor, Mutability mutability, Lease deleter,
                                         std::string_view name, Device device) {
  FERRY_TRY(checkMayUseDevice());
  FERRY_TRY_ASSIGN(const int index, device.index());
  collectLeases();
  const DLPackDevice own{backend::dlpackDeviceType(), index};
  // Managed memory belongs to no device, and DLPack numbers it 0.
  const bool isManaged = own.type == dlpack::Cuda && tensor.device.type == dlpack::CudaManaged;
  const bool isPinned = own.type == dlpack::Cpu && tensor.device.type == dlpack::CudaHost;
  if (tensor.device != own && !isManaged && !isPinned) {
    return invalid("it is on {}, and must be on {}", inWords(tensor.device), inWords(own));
  }
  FERRY_TRY_ASSIGN(TensorRef view, geometryOf(tensor));
  FERRY_TRY(locate(view, tensor, index));
  view.memory = listLeased(view.memory, name, outlastingWork(std::move(deleter), index));
  return TypedTensor{view, tensor.type, mutability};
}

template <typename Managed>
PotentialValue<TypedTensor> importManaged(Managed* managed, std::string_view name, Device device) {
  if (managed == nullptr) {
    return invalid("the tensor is null");
  }
  Lease deleter = leaseEndingWith([managed] {
    if (managed->deleter != nullptr) {
      managed->deleter(managed);
    }
  });
  Mutability mutability = Mutability::Writable;  // NOLINT(misc-const-correctness): not for a versioned one.
  if constexpr (std::same_as<Managed, dlpack::Versioned>) {
    if (managed->major != dlpack::kMajorVersion) {
      return failure(ErrType::UnsupportedAction, "its DLPack version is {}.{}, and must be {}.x", managed->major,
                     managed->minor, dlpack::kMajorVersion);
    }
    mutability = (managed->flags & dlpack::kReadOnly) != 0 ? Mutability::ReadOnly : mutability;
  }
  return importTensor(managed->tensor, mutability, std::move(deleter), name, device);
}

Status checkUse(const TypedTensor& tensor, Mutability mutability) {
  FERRY_TRY(checkLive(tensor.tensor.memory, "the tensor"));
  if (tensor.mutability == Mutability::ReadOnly && mutability == Mutability::Writable) {
    return invalid("{} is read-only; ask for a const view", nameOf(tensor.tensor.memory));
  }
  return Status::OK();
}

/// Whether the axes from `first` on are packed. Strides of axes with one position mean nothing.
bool isPackedFrom(const TensorRef& tensor, std::size_t first) {
  const Strides packed = packedStrides(tensor.shape);
  for (std::size_t axis = first; axis < tensor.shape.size() && !hasNoElements(tensor.shape); ++axis) {
    if (tensor.shape[axis] > 1 && tensor.placement.strides[axis] != packed[axis]) {
      return false;
    }
  }
  return true;
}

PotentialValue<TensorRef> viewAs(const TypedTensor& tensor, ElementType element, const std::optional<DataType>& type,
                                 Mutability mutability) {
  FERRY_TRY(checkUse(tensor, mutability));
  TensorRef view = tensor.tensor;
  if (type.value_or(tensor.type) != tensor.type || element.bytes != view.elementBytes) {
    return invalid("{} holds {}, not {}", nameOf(view.memory), inWords(tensor.type),
                   type ? inWords(*type) : fmt::format("elements of {} bytes", element.bytes));
  }
  FERRY_TRY_ASSIGN(view.memory, firstElementsOf(view.memory, {}, element));
  return view;
}

PotentialValue<Area> rowsAlongFirstAxis(const TypedTensor& tensor, Mutability mutability) {
  FERRY_TRY(checkUse(tensor, mutability));
  const TensorRef& view = tensor.tensor;
  const std::int64_t rowElements = packedStrides(view.shape)[0];
  const std::int64_t pitch = view.shape[0] > 1 && !hasNoElements(view.shape) ? view.placement.strides[0] : rowElements;
  if (view.shape.size() < 2 || !isPackedFrom(view, 1) || pitch < rowElements) {
    return invalid("{} is {}, and is not two or more axes in packed rows that go forwards; use view()",
                   nameOf(view.memory), inBraces(view.shape));
  }
  return rowsOf(view.memory, {static_cast<std::size_t>(rowElements) * view.elementBytes, view.shape[0],
                              static_cast<std::size_t>(pitch) * view.elementBytes});
}

}  // namespace

PotentialValue<TensorRef> tensorAs(const TypedTensor& tensor, ElementType element, const std::optional<DataType>& type,
                                   Mutability mutability) {
  return named("ImportedTensor", viewAs(tensor, element, type, mutability));
}

PotentialValue<MemoryRef> packedElementsOf(const PotentialValue<TensorRef>& tensor) {
  FERRY_TRY(tensor);
  const MemoryRef& memory = tensor.value().memory;
  if (!isPackedFrom(tensor.value(), 0)) {
    return invalid("ImportedTensor: {} is not packed; use view()", nameOf(memory));
  }
  return memory;
}

PotentialValue<Area> rowsOfTensor(const TypedTensor& tensor, Mutability mutability) {
  return named("ImportedTensor", rowsAlongFirstAxis(tensor, mutability));
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<ImportedTensor> ImportedTensor::fromDLPack(DLManagedTensorVersioned* tensor, std::string_view name,
                                                          Device device) {
  auto* const managed = reinterpret_cast<detail::dlpack::Versioned*>(tensor);
  return detail::Access::make<ImportedTensor>(
      detail::named("fromDLPack", name, detail::importManaged(managed, name, device)));
}

PotentialValue<ImportedTensor> ImportedTensor::fromDLPack(DLManagedTensor* tensor, std::string_view name,
                                                          Device device) {
  auto* const managed = reinterpret_cast<detail::dlpack::Legacy*>(tensor);
  return detail::Access::make<ImportedTensor>(
      detail::named("fromDLPack", name, detail::importManaged(managed, name, device)));
}

ImportedTensor::~ImportedTensor() {
  if (ref_.tensor.memory.claim == detail::Claim::Allocation) {
    static_cast<void>(detail::release(ref_.tensor.memory));
  }
}

}  // namespace ferry::inline FERRY_ABI
