#pragma once

#include <array>
#include <concepts>
#include <type_traits>

#include <ferry/detail/group_types.hpp>
#include <ferry/detail/kernel_call.hpp>
#include <ferry/kernel.hpp>
#include <ferry/operand.hpp>

// Derives from a kernel's signature what each parameter is and which arguments it accepts.
namespace ferry::inline FERRY_ABI::detail {

template <typename... Parameters>
struct KernelForm<void (*)(kernels::Item, Parameters...)> {
  static constexpr bool kRunsInPhases = false;
  using Memory = NoGroupMemory;
  using Declared = TypeList<Parameters...>;
};

template <int Value>
struct Constant {
  static constexpr int kValue = Value;
  FERRY_ANYWHERE constexpr operator int() const { return Value; }
};

/// For Ferry's own kernels: a constant that also tells NVIDIA's compilers how many registers an item may have. Left to
/// themselves they keep all that a long loop does not change, and too few items fit on the GPU.
template <int Registers>
struct RegisterLimit : Constant<Registers> {};

template <typename T>
concept IsConstant = std::derived_from<std::remove_cvref_t<T>, Constant<std::remove_cvref_t<T>::kValue>>;

template <typename T>
constexpr const char* decoratedTypeName() {
  return __PRETTY_FUNCTION__;
}
template <auto Function>
constexpr const char* decoratedFunctionName() {
  return __PRETTY_FUNCTION__;
}

template <typename T>
constexpr const char* scalarName() {
  if constexpr (std::same_as<T, float>) {
    return "float";
  } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
    constexpr std::array kSigned{"char", "short", "int", "long"};
    constexpr std::array kUnsigned{"uchar", "ushort", "uint", "ulong"};
    return (std::is_signed_v<T> ? kSigned : kUnsigned)[std::bit_width(sizeof(T)) - 1];
  } else {
    return nullptr;
  }
}

template <typename T>
inline constexpr ValueType kValueType{kElementType<T>, scalarName<T>(), 1, decoratedTypeName<T>()};
template <typename T, int Lanes>
inline constexpr ValueType kValueType<kernels::Vector<T, Lanes>>{kElementType<kernels::Vector<T, Lanes>>,
                                                                 scalarName<T>(), Lanes};

template <typename T>
struct ParameterTraits {
  static_assert(!kIsGroupPointer<T> && !std::same_as<T, Group>,
                "a kernel's Group is its first parameter, and its FERRY_GROUP_MEMORY the second");
  static_assert(kValueType<T>.scalar != nullptr || (std::is_class_v<T> && std::is_trivially_copyable_v<T>),
                "a kernel takes integers, floats, vectors and plain structs by value; not bool, double or references");
  static constexpr Parameter kParameter{ParameterKind::Value, false, kValueType<T>};
  template <typename Given>
  static constexpr bool kAccepts =
      std::same_as<std::remove_cv_t<Given>, T> ||
      (!std::is_class_v<T> && !std::is_class_v<Given> && requires(Given given) { T{given}; });
};

template <int Value>
struct ParameterTraits<Constant<Value>> {
  static constexpr Parameter kParameter{ParameterKind::Constant, false, kValueType<int>, Value};
};

template <typename Given, typename Handle>
concept HandleOrOwner = std::convertible_to<Given&, Handle> || requires(Given& owner) {
  requires !IsOutcome<Given>;
  { owner.borrow() } -> std::convertible_to<Handle>;
};

template <typename T>
struct ParameterTraits<T*> {
  static constexpr Parameter kParameter{ParameterKind::Pointer, !std::is_const_v<T>,
                                        kValueType<std::remove_const_t<T>>};
  template <typename Given>
  static constexpr bool kAccepts = HandleOrOwner<Given, Buffer<T>>;
};

template <typename T>
struct ParameterTraits<kernels::PlaneOf<T>> {
  static constexpr Parameter kParameter{ParameterKind::Plane, !std::is_const_v<T>, kValueType<std::remove_const_t<T>>};
  static_assert(kParameter.type.scalar != nullptr, "a plane holds scalars or vectors");
  template <typename Given>
  static constexpr bool kAccepts = HandleOrOwner<Given, BasicBuffer2D<ConstLike<T, std::byte>>>;
};

/// The storage behind `kernels::Buffers`. The kernel indexes it where it lies, since a copy would not stay in
/// registers.
struct BufferStarts {
  const unsigned char* starts[kMaxListedBuffers];
  FERRY_ANYWHERE operator kernels::Buffers() const { return {starts}; }
};

template <>
struct ParameterTraits<BufferStarts> {
  static constexpr Parameter kParameter{ParameterKind::BufferList};
};

template <int Registers>
struct ParameterTraits<RegisterLimit<Registers>> {
  static constexpr Parameter kParameter{ParameterKind::Constant, false, {}, Registers, true};
};

/// The argument for `kernels::GroupMemory`, and its storage.
template <int Chunks>
struct GroupChunks {
  FERRY_DEVICE FERRY_INLINE operator kernels::GroupMemory() const {
    FERRY_GROUP_STORAGE kernels::uint4 chunks[std::size_t{Chunks}];
    return {chunks};
  }
};

template <int Chunks>
struct ParameterTraits<GroupChunks<Chunks>> {
  static constexpr Parameter kParameter{ParameterKind::GroupMemory, false, {}, Chunks};
};

template <ParameterKind Kind, typename Owner>
struct ImageParameter {
  static constexpr Parameter kParameter{Kind, !std::is_const_v<Owner>};
  template <typename Given>
  static constexpr bool kAccepts =
      std::convertible_to<Given*, Owner*> ||
      (Kind == ParameterKind::Surface && std::convertible_to<Given&, BasicSurfaceView<ConstLike<Owner, std::byte>>>);
};

template <>
struct ParameterTraits<kernels::SurfaceIn> : ImageParameter<ParameterKind::Surface, const Surface> {};
template <>
struct ParameterTraits<kernels::SurfaceOut> : ImageParameter<ParameterKind::Surface, Surface> {};
template <>
struct ParameterTraits<kernels::CubemapIn> : ImageParameter<ParameterKind::Cubemap, const CubemapSurface> {};
template <>
struct ParameterTraits<kernels::CubemapOut> : ImageParameter<ParameterKind::Cubemap, CubemapSurface> {};

/// What travels to the kernel: the parameter itself, or nothing but a type for a compile-time constant.
template <typename Declared, typename Given>
using Passed =
    std::conditional_t<IsConstant<Given> || std::same_as<Declared, kernels::GroupMemory>, std::remove_cvref_t<Given>,
                       std::conditional_t<std::same_as<Declared, kernels::Buffers>, BufferStarts, Declared>>;

// What takes a kernel's types is static, because two files may each have a struct of the same name.

/// Checks an argument against its parameter, and gives its value or the Area of its memory.
template <typename Declared, typename Given>
static decltype(auto) bindArgument(Given& given) {
  if constexpr (IsConstant<Given>) {
    static_assert(std::same_as<Declared, int>, "a compile-time constant needs an int parameter");
    return given;
  } else if constexpr (std::same_as<std::remove_cv_t<Given>, Area> ||
                       std::same_as<std::remove_cv_t<Given>, BufferList> ||
                       std::same_as<Declared, kernels::GroupMemory>) {
    return given;  // Ferry's own operations, which have checked it
  } else if constexpr (!ParameterTraits<Declared>::template kAccepts<Given>) {
    static_assert(sizeof(Given) == 0, "this argument's type or constness does not suit the kernel's parameter");
    return 0;
  } else if constexpr (ParameterTraits<Declared>::kParameter.kind == ParameterKind::Value) {
    return static_cast<Declared>(given);
  } else if constexpr (ParameterTraits<Declared>::kParameter.kind == ParameterKind::Frame) {
    return ParameterTraits<Declared>::bind(given);
  } else if constexpr (std::derived_from<std::remove_cv_t<Given>, ImageOwner>) {
    return Access::ref(given);
  } else {
    return toOperand(given).area;
  }
}

/// Writes a bound argument's slots, and gives the next one.
template <typename Passed, typename Bound>
static Argument* eraseArgument(Argument* slot, const Bound& bound) {
  if constexpr (std::same_as<Bound, Area>) {
    slot->area = bound;
  } else if constexpr (requires { typename ParameterTraits<Passed>::BoundFrame; } && !std::same_as<Bound, int>) {
    slot->value = &bound.shape;
    for (const Area& plane : bound.planes) {
      (++slot)->area = plane;
    }
  } else {
    slot->value = &bound;
  }
  return slot + 1;
}

template <typename... Types>
static consteval auto parametersOf() {
  std::array<Parameter, (ParameterTraits<Types>::kParameter.slots() + ... + 0)> parameters{};
  std::size_t next = 0;
  for (const Parameter& declared : std::array<Parameter, sizeof...(Types)>{ParameterTraits<Types>::kParameter...}) {
    parameters[next++] = declared;
    for (std::size_t slot = 1; slot < declared.slots(); ++slot) {
      parameters[next++] = {ParameterKind::Pointer, declared.written, kValueType<unsigned char>};
    }
  }
  return parameters;
}

}  // namespace ferry::inline FERRY_ABI::detail
