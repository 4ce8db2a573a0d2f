#pragma once

// The CPU backend's native handles: device memory is ordinary memory. Synchronize before touching it.

#include <ferry/backend/image.hpp>
#include <ferry/detail/native_pointers.hpp>
#include <ferry/ferry.hpp>

namespace ferry::inline FERRY_ABI {

class NativeSurface {
 public:
  explicit NativeSurface(const backend::Image* image) : image_(image) {}

  /// Packed rows, and for a cubemap face after face. Null if the surface is empty.
  unsigned char* raw() const { return image_ != nullptr ? image_->texels : nullptr; }

 private:
  const backend::Image* image_;
};

inline NativeSurface detail::ImageOwner::get() const {
  return NativeSurface(static_cast<const backend::Image*>(ref_.memory.address.object));
}

}  // namespace ferry::inline FERRY_ABI
