#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <ferry/detail/linear_handle.hpp>

namespace ferry::inline FERRY_ABI {

/// Defined in <ferry/native.hpp>.
class NativeSurface;

/// A rectangle of a Surface or of one face of a CubemapSurface, for copies and fills. It owns nothing.
template <typename Byte>
class BasicSurfaceView {
 public:
  using Element = Byte;

  std::size_t width() const { return ref_.layout.widthBytes / ref_.format.bytes(); }
  std::size_t height() const { return ref_.layout.height; }
  TexelFormat format() const { return ref_.format; }

  /// A view of some texels. One that does not fit is a handle that every operation rejects.
  BasicSurfaceView view(Rect rect) const {
    return detail::Access::make<BasicSurfaceView>(detail::subRect(ref_, rect, ref_.format.bytes()));
  }

  BasicSurfaceView() = default;
  /// SurfaceView converts to ConstSurfaceView.
  template <detail::MutableFormOf<Byte> U>
  BasicSurfaceView(const BasicSurfaceView<U>& other) : ref_(detail::Access::ref(other)) {}

 private:
  friend detail::Access;
  detail::Area ref_;
};

using SurfaceView = BasicSurfaceView<std::byte>;
using ConstSurfaceView = BasicSurfaceView<const std::byte>;

/// In the order in which CUDA and OpenGL number them.
enum class CubeFace : std::uint8_t { PositiveX, NegativeX, PositiveY, NegativeY, PositiveZ, NegativeZ };
inline constexpr std::size_t kCubeFaces = 6;

namespace detail {

namespace bases {

/// What Surface and CubemapSurface have in common: they own an image, and release it as a Buffer is released.
class FERRY_API ImageOwner {
 public:
  ImageOwner() = default;
  ImageOwner(ImageOwner&& other) noexcept : ref_(std::exchange(other.ref_, {})), releaseStream_(other.releaseStream_) {}
  ImageOwner& operator=(ImageOwner&& other) noexcept {
    ImageOwner taken(std::move(other));
    std::swap(ref_, taken.ref_);
    std::swap(releaseStream_, taken.releaseStream_);
    return *this;
  }
  ~ImageOwner();

  /// False when default-constructed or moved from.
  explicit operator bool() const { return ref_.memory.claim != Claim::None; }
  std::size_t width() const { return ref_.layout.widthBytes / ref_.format.bytes(); }
  TexelFormat format() const { return ref_.format; }

  /// Makes its release one in that stream's order; see `Buffer::releaseAsync`.
  void releaseOn(Stream stream) { releaseStream_ = stream; }

  /// Needs <ferry/native.hpp>.
  NativeSurface get() const;

 private:
  friend Access;
  Area ref_;
  Stream releaseStream_;
};

}  // namespace bases

using bases::ImageOwner;

}  // namespace detail

/// An image in the device's tiled layout, which kernels can read, write and sample. It owns its memory.
class FERRY_API Surface : public detail::ImageOwner {
 public:
  /// Takes an image from the device's pool. Its contents are unspecified.
  static PotentialValue<Surface> allocate(std::size_t width, std::size_t height, TexelFormat format,
                                          std::string_view name, Device device = {});
  /// The same in the stream's order, as for a Buffer. It is released on that stream.
  static PotentialValue<Surface> allocateAsync(std::size_t width, std::size_t height, TexelFormat format,
                                               std::string_view name, Stream stream);

  std::size_t height() const { return detail::Access::ref(*this).layout.height; }

  // NOLINTNEXTLINE(readability-make-member-function-const): a const Surface gives no view that writes.
  SurfaceView view() { return detail::Access::make<SurfaceView>(detail::Access::ref(*this)); }
  ConstSurfaceView view() const { return detail::Access::make<ConstSurfaceView>(detail::Access::ref(*this)); }
  SurfaceView view(Rect rect) { return view().view(rect); }
  ConstSurfaceView view(Rect rect) const { return view().view(rect); }
};

/// Six square faces that kernels sample by direction. It owns its memory.
class FERRY_API CubemapSurface : public detail::ImageOwner {
 public:
  /// Takes an image from the device's pool. Its contents are unspecified.
  static PotentialValue<CubemapSurface> allocate(std::size_t length, TexelFormat format, std::string_view name,
                                                 Device device = {});
  /// The same in the stream's order, as for a Buffer. It is released on that stream.
  static PotentialValue<CubemapSurface> allocateAsync(std::size_t length, TexelFormat format, std::string_view name,
                                                      Stream stream);

  /// The side of a face, in texels.
  std::size_t length() const { return width(); }
  std::size_t height() const { return width(); }

  SurfaceView face(CubeFace face) { return detail::Access::make<SurfaceView>(faceArea(face)); }
  ConstSurfaceView face(CubeFace face) const { return detail::Access::make<ConstSurfaceView>(faceArea(face)); }

 private:
  detail::Area faceArea(CubeFace face) const;
};

}  // namespace ferry::inline FERRY_ABI
