#pragma once

#include <cstddef>

#include <ferry/detail/linear_handle.hpp>

namespace ferry::inline FERRY_ABI::detail {

namespace bases {

/// What Buffer2D and Host2D have in common. `Byte` is std::byte, or const std::byte for rows that are only read.
template <template <typename> class Handle, typename Byte>
class RowsHandle {
 public:
  using Element = Byte;

  /// In bytes.
  std::size_t getWidth() const { return ref_.layout.widthBytes; }
  std::size_t getHeight() const { return ref_.layout.height; }
  /// In bytes.
  std::size_t getPitch() const { return ref_.layout.pitchBytes; }
  /// False for a default handle, a bad view, and after release.
  bool wasAllocated() const { return isLive(ref_.memory); }

  /// A view of a rectangle. One that does not fit is a handle that every operation rejects.
  Handle<Byte> view(ByteRect rect) const {
    return view<std::byte>(Rect{rect.xBytes, rect.y, rect.widthBytes, rect.height});
  }
  /// The same, with x and the width counted in elements of T.
  template <typename T>
  Handle<Byte> view(Rect rect) const {
    return Access::make<Handle<Byte>>(subRect(ref_, rect, sizeof(T)));
  }
  Handle<const Byte> as_const() const { return Access::make<Handle<const Byte>>(ref_); }

  friend bool operator==(const Handle<Byte>& a, const Handle<Byte>& b) { return Access::ref(a) == Access::ref(b); }

 private:
  friend Access;
  friend Handle<Byte>;
  explicit RowsHandle(const Area& ref) : ref_(ref) {}

  Area ref_;
};

}  // namespace bases

using bases::RowsHandle;

}  // namespace ferry::inline FERRY_ABI::detail
