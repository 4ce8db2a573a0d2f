#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include <ferry/detail/memory_ref.hpp>

// The forms in which an application names its own host memory.
namespace ferry::inline FERRY_ABI::detail {

template <typename T>
concept HostElement = std::is_void_v<T> || (std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);

template <typename T>
concept HostPointer =
    std::is_pointer_v<std::remove_cvref_t<T>> && HostElement<std::remove_pointer_t<std::remove_cvref_t<T>>>;

/// A span, vector, array or other contiguous range.
template <typename T>
concept HostRange = requires(T& range) {
  std::span(range);
  requires HostElement<typename decltype(std::span(range))::element_type>;
};

template <typename T>
inline constexpr bool kIsSpan = false;
template <typename T, std::size_t N>
inline constexpr bool kIsSpan<std::span<T, N>> = true;

/// As the type of a forwarding reference: a container whose elements die at the end of the statement.
template <typename T>
concept TemporaryContainer = HostRange<T> && !std::is_lvalue_reference_v<T> && !kIsSpan<std::remove_cvref_t<T>>;

inline MemoryRef hostMemory(const void* pointer, std::size_t bytes) {
  return {.address = Address::of(pointer), .bytes = bytes, .kind = MemoryKind::Pageable, .claim = Claim::Foreign};
}

/// A bare pointer is trusted for as many bytes as the operation needs.
inline MemoryRef hostMemory(const void* pointer) {
  return hostMemory(pointer, UINTPTR_MAX - Address::of(pointer).offset);
}

}  // namespace ferry::inline FERRY_ABI::detail
