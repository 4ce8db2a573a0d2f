#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

#include <ferry/operand.hpp>
#include <ferry/stream.hpp>

// Fills of any Destination: all of it, or its first `bytes` (whole rows, where it has rows). Async and Blocking mean
// what they mean for copies.
namespace ferry::inline FERRY_ABI {

FERRY_API Status memsetToZeroAsync(Destination dst, Stream stream);
FERRY_API Status memsetToZeroAsync(Destination dst, std::size_t bytes, Stream stream);
FERRY_API Status memsetToZeroBlocking(Destination dst, std::optional<Stream> stream = {});
FERRY_API Status memsetToZeroBlocking(Destination dst, std::size_t bytes, std::optional<Stream> stream = {});

/// Sets every byte.
FERRY_API Status memsetAsync(Destination dst, std::uint8_t value, Stream stream);
FERRY_API Status memsetBlocking(Destination dst, std::uint8_t value, std::optional<Stream> stream = {});

namespace detail {

FERRY_API Status fillAsync(Destination dst, std::span<const std::byte> element, Stream stream);
FERRY_API Status fillBlocking(Destination dst, std::span<const std::byte> element, std::optional<Stream> stream);

template <typename Memory>
concept WritableElements = Writable<Memory> && !std::is_void_v<ElementOf<Memory>>;
template <typename Memory>
concept WritableRows = Writable<Memory> && std::is_void_v<ElementOf<Memory>>;
template <typename T>
concept FillValue = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

template <typename T>
std::span<const std::byte> bytesOf(const T& value) {
  return std::as_bytes(std::span<const T, 1>(&value, 1));
}

}  // namespace detail

/// Sets every element of typed memory. The value converts to the element type, and is read at the call.
template <detail::WritableElements Memory>
Status fillAsync(Memory&& dst, const detail::ElementOf<Memory>& value, Stream stream) {
  return detail::fillAsync(dst, detail::bytesOf(value), stream);
}
template <detail::WritableElements Memory>
Status fillBlocking(Memory&& dst, const detail::ElementOf<Memory>& value, std::optional<Stream> stream = {}) {
  return detail::fillBlocking(dst, detail::bytesOf(value), stream);
}

/// Repeats a value along each row. A row must hold a whole number of them; on a Surface the value is one texel.
template <detail::WritableRows Memory, detail::FillValue T>
Status fillAsync(Memory&& dst, const T& value, Stream stream) {
  return detail::fillAsync(dst, detail::bytesOf(value), stream);
}
template <detail::WritableRows Memory, detail::FillValue T>
Status fillBlocking(Memory&& dst, const T& value, std::optional<Stream> stream = {}) {
  return detail::fillBlocking(dst, detail::bytesOf(value), stream);
}

}  // namespace ferry::inline FERRY_ABI
