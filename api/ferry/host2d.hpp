#pragma once

#include <cstddef>
#include <span>

#include <ferry/detail/host_memory.hpp>
#include <ferry/detail/rows_handle.hpp>
#include <ferry/host_buffer.hpp>

namespace ferry::inline FERRY_ABI {

/// A view of host memory, ordinary or page-locked, as rows with a pitch. Make one with `pitched`.
template <typename Byte>
class BasicHost2D : public detail::RowsHandle<BasicHost2D, Byte> {
  using Base = detail::RowsHandle<BasicHost2D, Byte>;

 public:
  detail::ConstLike<Byte, unsigned char>* hostPtr() const {
    return detail::Access::ref(*this).memory.address.template pointer<unsigned char>();
  }

  BasicHost2D() : Base(detail::Area{}) {}
  /// Host2D converts to ConstHost2D.
  template <detail::MutableFormOf<Byte> U>
  BasicHost2D(const BasicHost2D<U>& other) : Base(detail::Access::ref(other)) {}
};

using Host2D = BasicHost2D<std::byte>;
using ConstHost2D = BasicHost2D<const std::byte>;

namespace detail {
template <typename T>
auto hostRows(const MemoryRef& memory, Layout2D layout) {
  return Access::make<BasicHost2D<ConstLike<T, std::byte>>>(rowsOf(memory, layout));
}
}  // namespace detail

/// A view of host memory as rows. One that does not fit is a handle that every operation rejects.
template <typename T>
auto pitched(HostBuffer<T> buffer, Layout2D layout) {
  return detail::hostRows<T>(detail::Access::ref(buffer), layout);
}

template <detail::HostRange Range>
  requires(!detail::TemporaryContainer<Range>)
auto pitched(Range&& range, Layout2D layout) {
  const std::span elements(range);
  return detail::hostRows<typename decltype(elements)::element_type>(
      detail::hostMemory(elements.data(), elements.size_bytes()), layout);
}

template <detail::HostPointer Pointer>
auto pitched(const Pointer& pointer, Layout2D layout) {
  return detail::hostRows<std::remove_pointer_t<Pointer>>(detail::hostMemory(pointer), layout);
}

}  // namespace ferry::inline FERRY_ABI
