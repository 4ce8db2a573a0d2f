#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <ferry/detail/kernel_signature.hpp>

// For backends that compile kernels as C++: all arguments of a launch as one trivially copyable value.
namespace ferry::inline FERRY_ABI::detail {

/// From its first slot.
template <typename T>
static T unpackArgument(const Argument* slots) {
  const Argument& argument = *slots;
  constexpr Parameter kParameter = ParameterTraits<T>::kParameter;
  const Area& area = argument.area;
  if constexpr (kParameter.kind == ParameterKind::Constant || kParameter.kind == ParameterKind::GroupMemory) {
    return {};
  } else if constexpr (kParameter.kind == ParameterKind::Value) {
    return *static_cast<const T*>(argument.value);
  } else if constexpr (kParameter.kind == ParameterKind::Pointer) {
    return area.memory.address.pointer<std::remove_pointer_t<T>>();
  } else if constexpr (kParameter.kind == ParameterKind::BufferList) {
    T buffers{};
    for (std::size_t index = 0; index < kMaxListedBuffers; ++index) {
      buffers.starts[index] = (*static_cast<const BufferList*>(argument.value))[index].pointer<unsigned char>();
    }
    return buffers;
  } else if constexpr (kParameter.kind == ParameterKind::Frame) {
    T frame{unpackArgument<decltype(T::shape)>(slots), {}};
    using Start = std::remove_extent_t<decltype(T::starts)>;
    for (Start& start : frame.starts) {
      start = unpackArgument<Start>(++slots);
    }
    return frame;
  } else if constexpr (kParameter.kind == ParameterKind::Plane) {
    constexpr std::size_t kBytes = kParameter.type.element.bytes;
    return {unpackArgument<decltype(T::data)>(slots), static_cast<long>(area.layout.pitchBytes / kBytes),
            static_cast<int>(area.layout.widthBytes / kBytes), static_cast<int>(area.layout.height)};
  } else {
    // Ferry's own kernels may leave an image out.
    const auto* image = static_cast<const backend::Image*>(area.memory.address.object);
    return {image != nullptr ? *image : backend::Image{}};
  }
}

template <std::size_t Index, typename T>
struct PackedArgument {
  T value;
};

/// With the kernel among its arguments, each file has its own, whatever its structs are named.
template <auto Function, typename Indices, typename... Types>
struct IndexedPack;

template <auto Function, std::size_t... Indices, typename... Types>
struct IndexedPack<Function, std::index_sequence<Indices...>, Types...> : PackedArgument<Indices, Types>... {
  static IndexedPack from(std::span<const Argument> arguments) {
    // A braced list is evaluated in order.
    [[maybe_unused]] const Argument* next = arguments.data();
    return {PackedArgument<Indices, Types>{
        unpackArgument<Types>(std::exchange(next, next + ParameterTraits<Types>::kParameter.slots()))}...};
  }

  using Form = KernelForm<decltype(Function)>;

  FERRY_DEVICE FERRY_INLINE void call(kernels::Item item) const { callAfter(item); }

  FERRY_DEVICE FERRY_INLINE void call(Group group, [[maybe_unused]] typename Form::Memory* memory) const {
    if constexpr (std::same_as<typename Form::Memory, NoGroupMemory>) {
      callAfter(group);
    } else {
      callAfter(group, GroupPointer<typename Form::Memory>{memory});
    }
  }

  template <typename... First>
  FERRY_DEVICE FERRY_INLINE void callAfter(First... first) const {
    Function(first..., static_cast<const PackedArgument<Indices, Types>&>(*this).value...);
  }
};

template <auto Function, typename... Types>
struct ArgumentPack : IndexedPack<Function, std::index_sequence_for<Types...>, Types...> {};

}  // namespace ferry::inline FERRY_ABI::detail
