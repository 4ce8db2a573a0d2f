#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <ferry/detail/linear_handle.hpp>

namespace ferry::inline FERRY_ABI {

namespace detail {
FERRY_API PotentialValue<MemoryRef> allocateBuffer(std::size_t count, ElementType element, std::string_view name,
                                                   const AllocationSite& site);
}

/// Defined in <ferry/native.hpp>.
template <typename T>
class NativeBuffer;

/// Linear device memory. This is a handle and owns nothing; see UniqueBuffer and SharedBuffer.
template <typename T>
class FERRY_API Buffer : public detail::LinearHandle<Buffer, T> {
  using Base = detail::LinearHandle<Buffer, T>;

 public:
  /// Takes memory from the device's pool. Its contents are unspecified. The name appears in errors and statistics.
  static PotentialValue<Buffer> allocate(std::size_t numElements, std::string_view name, Device device = {}) {
    return detail::Access::make<Buffer>(detail::allocateBuffer(numElements, detail::kElementType<T>, name, device));
  }

  /// The same in the stream's order: it may be memory that the stream's earlier work still uses, so any other stream
  /// must wait for this one before it uses it.
  static PotentialValue<Buffer> allocateAsync(std::size_t numElements, std::string_view name, Stream stream) {
    return detail::Access::make<Buffer>(detail::allocateBuffer(numElements, detail::kElementType<T>, name, stream));
  }

  /// A view of device memory that the caller allocated and keeps alive.
  static Buffer wrap(T* devicePointer, std::size_t numElements)
    requires detail::kAddressable<T>
  {
    return detail::Access::make<Buffer>(detail::wrapDevicePointer(devicePointer, numElements, detail::kElementType<T>));
  }

  T* devicePtr() const
    requires detail::kAddressable<T>
  {
    return detail::Access::ref(*this).address.template pointer<T>();
  }

  /// Needs <ferry/native.hpp>.
  template <typename Native = NativeBuffer<T>>
  Native get() const {
    return Native(detail::Access::ref(*this));
  }

  Buffer() : Base(detail::MemoryRef{}) {}
  /// Buffer<T> converts to Buffer<const T>.
  template <detail::MutableFormOf<T> U>
  Buffer(const Buffer<U>& other) : Base(detail::Access::ref(other)) {}
};

}  // namespace ferry::inline FERRY_ABI
