#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include <ferry/frame.hpp>
#include <ferry/half.hpp>
#include <ferry/tensor_view.hpp>

// Those of <dlpack/dlpack.h>, which a program that only passes them on does not need.
struct DLManagedTensor;
struct DLManagedTensorVersioned;

// Tensors to and from PyTorch, NumPy, CuPy, JAX and others, without a copy.
namespace ferry::inline FERRY_ABI {

/// DLPack's DLDataType.
struct DataType {
  /// Other numbers are DLPack's too.
  enum class Code : std::uint8_t { Int = 0, UInt = 1, Float = 2, BFloat = 4, Complex = 5, Bool = 6 };

  Code code = Code::UInt;
  std::uint8_t bits = 8;
  std::uint16_t lanes = 1;

  bool operator==(const DataType&) const = default;
};

/// DLPack's name for T. Specialise it to export a type of your own, such as an 8-bit float.
template <typename T>
inline constexpr std::optional<DataType> kDataTypeOf{};
template <std::integral T>
inline constexpr std::optional<DataType> kDataTypeOf<T>{
    {std::is_signed_v<T> ? DataType::Code::Int : DataType::Code::UInt, 8 * sizeof(T)}};
template <>
inline constexpr std::optional<DataType> kDataTypeOf<bool>{{DataType::Code::Bool, 8}};
template <>
inline constexpr std::optional<DataType> kDataTypeOf<Half>{{DataType::Code::Float, 16}};
template <>
inline constexpr std::optional<DataType> kDataTypeOf<BFloat16>{{DataType::Code::BFloat, 16}};
template <>
inline constexpr std::optional<DataType> kDataTypeOf<float>{{DataType::Code::Float, 32}};
template <>
inline constexpr std::optional<DataType> kDataTypeOf<double>{{DataType::Code::Float, 64}};

/// The `stream` argument of Python's `__dlpack__`; nothing stands for None. On CUDA None and 1 are the legacy default
/// stream, 2 is the per-thread one, and larger numbers are a cudaStream_t. Everywhere, -1 asks for no ordering.
using DLPackStream = std::optional<std::int64_t>;

/// What Python's `__dlpack_device__` gives.
struct DLPackDevice {
  std::int32_t type = 0;
  std::int32_t id = 0;

  bool operator==(const DLPackDevice&) const = default;
};

FERRY_API PotentialValue<DLPackDevice> dlpackDevice(Device device = {});
/// What to give a producer, so that its work on a tensor comes before this stream's.
FERRY_API PotentialValue<DLPackStream> dlpackStream(Stream stream);

namespace detail {

enum class Mutability : bool { ReadOnly, Writable };

template <typename T>
inline constexpr Mutability kMutabilityOf = std::is_const_v<T> ? Mutability::ReadOnly : Mutability::Writable;

struct TypedTensor {
  TensorRef tensor{};
  DataType type{};
  Mutability mutability = Mutability::Writable;
};

FERRY_API PotentialValue<TensorRef> tensorAs(const TypedTensor& tensor, ElementType element,
                                             const std::optional<DataType>& type, Mutability mutability);
FERRY_API PotentialValue<MemoryRef> packedElementsOf(const PotentialValue<TensorRef>& tensor);
FERRY_API PotentialValue<Area> rowsOfTensor(const TypedTensor& tensor, Mutability mutability);
FERRY_API TypedTensor tensorOfPlane(const FrameRef& frame, std::size_t plane, Mutability mutability);

template <typename T>
concept HasDataType = kDataTypeOf<std::remove_const_t<T>>.has_value();

}  // namespace detail

/// A tensor of another library's, on one of Ferry's devices. When this is dropped its views go stale, and the tensor's
/// deleter runs once the work that is queued by then is done.
class FERRY_API ImportedTensor {
 public:
  /// These take the tensor over whatever the outcome: after a failure its deleter has run.
  static PotentialValue<ImportedTensor> fromDLPack(DLManagedTensorVersioned* tensor, std::string_view name,
                                                   Device device = {});
  static PotentialValue<ImportedTensor> fromDLPack(DLManagedTensor* tensor, std::string_view name, Device device = {});

  const Extents& shape() const { return ref_.tensor.shape; }
  DataType dataType() const { return ref_.type; }
  /// Then its views must be const.
  bool isReadOnly() const { return ref_.mutability == detail::Mutability::ReadOnly; }

  /// T must be its data type or, if DLPack has no name for T, have that type's size.
  template <typename T>
  PotentialValue<TensorView<T>> view() const {
    return detail::Access::make<TensorView<T>>(as<T>());
  }
  /// The same for a packed tensor, as its elements in a row.
  template <typename T>
  PotentialValue<Buffer<T>> buffer() const {
    return detail::Access::make<Buffer<T>>(detail::packedElementsOf(as<T>()));
  }
  /// The first axis as rows, each of which must be packed: for a picture of {height, width} or {height, width,
  /// channels}.
  template <typename Byte = std::byte>
  PotentialValue<BasicBuffer2D<Byte>> buffer2D() const {
    return detail::Access::make<BasicBuffer2D<Byte>>(detail::rowsOfTensor(ref_, detail::kMutabilityOf<Byte>));
  }

  ImportedTensor() = default;
  ImportedTensor(ImportedTensor&& other) noexcept : ref_(std::exchange(other.ref_, {})) {}
  ImportedTensor& operator=(ImportedTensor&& other) noexcept {
    ImportedTensor taken(std::move(other));
    std::swap(ref_, taken.ref_);
    return *this;
  }
  ~ImportedTensor();

 private:
  friend detail::Access;

  template <typename T>
  PotentialValue<detail::TensorRef> as() const {
    return detail::tensorAs(ref_, detail::kElementType<T>, kDataTypeOf<std::remove_const_t<T>>,
                            detail::kMutabilityOf<T>);
  }

  detail::TypedTensor ref_;
};

/// Device memory to export. It converts from a TensorView, and from a Buffer or its owner, which has one axis.
class ExportedMemory {
 public:
  template <detail::HasDataType T>
  ExportedMemory(const TensorView<T>& view)
      : ref_{detail::Access::ref(view), kDataTypeOf<std::remove_const_t<T>>.value_or(DataType{}),
             detail::kMutabilityOf<T>} {}
  template <detail::TypedLinearMemory Memory>
  ExportedMemory(const Memory& buffer)
      : ExportedMemory(tensorView(
            buffer, {detail::toOperand(buffer).area.memory.bytes / sizeof(detail::ElementOf<const Memory>)})) {}
  /// A pitched plane as {height, width, channels} of its samples.
  ExportedMemory(const Frame& frame, std::size_t plane)
      : ref_(detail::tensorOfPlane(detail::Access::ref(frame), plane, detail::Mutability::Writable)) {}
  template <std::same_as<ConstFrame> ReadOnlyFrame>
  ExportedMemory(const ReadOnlyFrame& frame, std::size_t plane)
      : ref_(detail::tensorOfPlane(detail::Access::ref(frame), plane, detail::Mutability::ReadOnly)) {}

 private:
  friend detail::Access;
  detail::TypedTensor ref_;
};

/// Orders the consumer's stream after the producer's work so far; where there are no such streams, it waits for that
/// work. The tensor keeps Ferry's memory alive, also past its release, until its deleter is called. Wrapped memory it
/// cannot keep. Const memory is marked read-only.
FERRY_API PotentialValue<DLManagedTensorVersioned*> toDLPack(const ExportedMemory& memory, Stream producer,
                                                             DLPackStream consumer = {});
/// For consumers from before DLPack 1.0. It has no read-only mark, and so refuses const memory.
FERRY_API PotentialValue<DLManagedTensor*> toLegacyDLPack(const ExportedMemory& memory, Stream producer,
                                                          DLPackStream consumer = {});

}  // namespace ferry::inline FERRY_ABI
