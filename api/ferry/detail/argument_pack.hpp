#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <ferry/detail/kernel_signature.hpp>

// For backends that compile kernels as C++: all arguments of a launch as one trivially copyable value.
namespace ferry::detail {

template <typename T>
T unpackArgument(const Argument& argument) {
  constexpr Parameter kParameter = ParameterTraits<T>::kParameter;
  const Area& area = argument.area;
  if constexpr (kParameter.kind == ParameterKind::Constant) {
    return {};
  } else if constexpr (kParameter.kind == ParameterKind::Value) {
    return *static_cast<const T*>(argument.value);
  } else if constexpr (kParameter.kind == ParameterKind::Pointer) {
    return area.memory.address.pointer<std::remove_pointer_t<T>>();
  } else if constexpr (kParameter.kind == ParameterKind::Plane) {
    constexpr std::size_t kBytes = kParameter.type.element.bytes;
    return {unpackArgument<decltype(T::data)>(argument), static_cast<long>(area.layout.pitchBytes / kBytes),
            static_cast<int>(area.layout.widthBytes / kBytes), static_cast<int>(area.layout.height)};
  } else {
    return {*static_cast<const backend::Image*>(area.memory.address.object)};
  }
}

template <std::size_t Index, typename T>
struct PackedArgument {
  T value;
};

template <typename Indices, typename... Types>
struct IndexedPack;

template <std::size_t... Indices, typename... Types>
struct IndexedPack<std::index_sequence<Indices...>, Types...> : PackedArgument<Indices, Types>... {
  static IndexedPack from([[maybe_unused]] std::span<const Argument> arguments) {
    return {PackedArgument<Indices, Types>{unpackArgument<Types>(arguments[Indices])}...};
  }

  template <auto Function>
  FERRY_DEVICE FERRY_INLINE void call(kernels::Item item) const {
    Function(item, static_cast<const PackedArgument<Indices, Types>&>(*this).value...);
  }
};

template <typename... Types>
struct ArgumentPack : IndexedPack<std::index_sequence_for<Types...>, Types...> {};

}  // namespace ferry::detail
