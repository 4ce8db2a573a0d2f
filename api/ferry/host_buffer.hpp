#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <ferry/detail/linear_handle.hpp>
#include <ferry/pool.hpp>

namespace ferry::inline FERRY_ABI {

enum class HostAlloc : std::uint8_t {
  Default,
  /// For memory that the host only writes. It bypasses the caches, so reading it on the host is very slow.
  WriteCombined,
};

namespace detail {
FERRY_API PotentialValue<MemoryRef> allocateHostBuffer(std::size_t count, ElementType element, std::string_view name,
                                                       HostAlloc flags);
}

/// Page-locked host memory: copies from and to it run at the bus's speed and never make the caller wait.
/// This is a handle and owns nothing; see UniqueHostBuffer.
template <typename T>
class FERRY_API HostBuffer : public detail::LinearHandle<HostBuffer, T> {
  using Base = detail::LinearHandle<HostBuffer, T>;

 public:
  /// Takes memory from the pinned pool. Its contents are unspecified. The name appears in errors and statistics.
  static PotentialValue<HostBuffer> allocate(std::size_t numElements, std::string_view name,
                                             HostAlloc flags = HostAlloc::Default) {
    return detail::Access::make<HostBuffer>(
        detail::allocateHostBuffer(numElements, detail::kElementType<T>, name, flags));
  }

  /// The live bytes of all HostBuffers, of any element type.
  static std::size_t getPoolSize() { return getHostBufferPoolCurrentSize(); }

  T* hostPtr() const { return detail::Access::ref(*this).address.template pointer<T>(); }
  operator T*() const { return hostPtr(); }
  std::span<T> span() const { return {hostPtr(), this->numElements()}; }

  HostBuffer() : Base(detail::MemoryRef{}) {}
  /// HostBuffer<T> converts to HostBuffer<const T>.
  template <detail::MutableFormOf<T> U>
  HostBuffer(const HostBuffer<U>& other) : Base(detail::Access::ref(other)) {}
};

}  // namespace ferry::inline FERRY_ABI
