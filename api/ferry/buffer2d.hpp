#pragma once

#include <cstddef>
#include <string_view>

#include <ferry/buffer.hpp>
#include <ferry/detail/rows_handle.hpp>

namespace ferry::inline FERRY_ABI {

namespace detail {
FERRY_API PotentialValue<Area> allocateBuffer2D(std::size_t widthBytes, std::size_t height, std::string_view name,
                                                const AllocationSite& site);
}

/// Defined in <ferry/native.hpp>.
template <typename Byte>
class NativeBuffer2D;

/// Rows of device memory with a pitch. This is a handle and owns nothing; see UniqueBuffer2D.
template <typename Byte>
class BasicBuffer2D : public detail::RowsHandle<BasicBuffer2D, Byte> {
  using Base = detail::RowsHandle<BasicBuffer2D, Byte>;

 public:
  /// Takes memory from the device's pool, with a pitch that suits the device. Its contents are unspecified.
  static PotentialValue<BasicBuffer2D> allocate(std::size_t widthBytes, std::size_t height, std::string_view name,
                                                Device device = {}) {
    return detail::Access::make<BasicBuffer2D>(detail::allocateBuffer2D(widthBytes, height, name, device));
  }

  /// Gives the memory back to its pool, without waiting. It is reused only after all work queued so far is done.
  Status release() const { return detail::release(detail::Access::ref(*this).memory); }

  /// These two are in the stream's order, as for a Buffer.
  static PotentialValue<BasicBuffer2D> allocateAsync(std::size_t widthBytes, std::size_t height, std::string_view name,
                                                     Stream stream) {
    return detail::Access::make<BasicBuffer2D>(detail::allocateBuffer2D(widthBytes, height, name, stream));
  }
  Status releaseAsync(Stream stream) const { return detail::releaseAsync(detail::Access::ref(*this).memory, stream); }

  detail::ConstLike<Byte, unsigned char>* devicePtr() const
    requires detail::kAddressable<Byte>
  {
    return detail::Access::ref(*this).memory.address.template pointer<unsigned char>();
  }

  /// Needs <ferry/native.hpp>.
  template <typename Native = NativeBuffer2D<Byte>>
  Native get() const {
    return Native(detail::Access::ref(*this));
  }

  BasicBuffer2D() : Base(detail::Area{}) {}
  /// Buffer2D converts to ConstBuffer2D.
  template <detail::MutableFormOf<Byte> U>
  BasicBuffer2D(const BasicBuffer2D<U>& other) : Base(detail::Access::ref(other)) {}
};

using Buffer2D = BasicBuffer2D<std::byte>;
using ConstBuffer2D = BasicBuffer2D<const std::byte>;

/// A view of a Buffer as rows. One that does not fit is a handle that every operation rejects.
template <typename T>
auto pitched(Buffer<T> buffer, Layout2D layout) {
  return detail::Access::make<BasicBuffer2D<detail::ConstLike<T, std::byte>>>(
      detail::rowsOf(detail::Access::ref(buffer), layout));
}

}  // namespace ferry::inline FERRY_ABI
