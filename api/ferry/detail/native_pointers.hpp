#pragma once

#include <cstddef>

#include <ferry/buffer2d.hpp>

// What `get()` gives for buffers on the backends whose memory has addresses.
namespace ferry::inline FERRY_ABI {

template <typename T>
class NativeBuffer {
 public:
  explicit NativeBuffer(const detail::MemoryRef& memory) : pointer_(memory.address.pointer<T>()) {}

  T* raw() const { return pointer_; }
  operator T*() const { return pointer_; }

 private:
  T* pointer_;
};

template <typename Byte>
class NativeBuffer2D : public NativeBuffer<detail::ConstLike<Byte, unsigned char>> {
 public:
  explicit NativeBuffer2D(const detail::Area& area)
      : NativeBuffer<detail::ConstLike<Byte, unsigned char>>(area.memory), pitchBytes_(area.layout.pitchBytes) {}

  std::size_t pitchBytes() const { return pitchBytes_; }

 private:
  std::size_t pitchBytes_;
};

namespace detail {
FERRY_API Area wrapDeviceRows(const void* pointer, Layout2D layout);
}

/// A view of pitched device memory that the caller allocated and keeps alive.
template <typename T>
auto adoptPitched(T* devicePointer, Layout2D layout) {
  return detail::Access::make<BasicBuffer2D<detail::ConstLike<T, std::byte>>>(
      detail::wrapDeviceRows(devicePointer, layout));
}

}  // namespace ferry::inline FERRY_ABI
