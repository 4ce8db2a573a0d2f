#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <ferry/raster.hpp>

// Rasters by name, for tensors and for images. Each gives a Raster, to `run` or to `plan`. The destination must have
// the size of the result. A plan's sources are the inputs, in their order.
namespace ferry::inline FERRY_ABI {

enum class Direction : std::uint8_t { Horizontal, Vertical };

/// A rectangle of a source, in pixels, and where its top left corner goes.
struct RectCopy {
  Rect from{};
  std::size_t toX = 0;
  std::size_t toY = 0;
  /// Which of the sources it reads.
  std::size_t source = 0;
};

namespace detail {

/// A source's type, which follows from the destination's.
template <typename T>
using ViewToRead = TensorView<const std::type_identity_t<T>>;

template <typename Handle>
auto refsOf(const std::vector<Handle>& handles) {
  std::vector<std::remove_cvref_t<decltype(Access::ref(handles[0]))>> refs;
  refs.reserve(handles.size());
  for (const Handle& handle : handles) {
    refs.push_back(Access::ref(handle));
  }
  return refs;
}

FERRY_API RasterJob copyJob(std::string_view name, const TensorRef& dst, const TensorRef& src);
FERRY_API RasterJob tileJob(const TensorRef& dst, const TensorRef& src);
FERRY_API RasterJob concatenateJob(const TensorRef& dst, std::span<const TensorRef> inputs, AxisIndex axis);

template <typename T>
Raster<T> copyAs(std::string_view name, const TensorView<T>& dst, const ViewToRead<T>& src) {
  return rasterOf<T>(copyJob(name, Access::ref(dst), Access::ref(src)));
}

FERRY_API RasterJob flipJob(const Destination& dst, const Source& src, std::size_t pixelBytes, Direction direction);
FERRY_API RasterJob rotateJob(const Destination& dst, const Source& src, std::size_t pixelBytes, Rotation rotation);
FERRY_API RasterJob transposeJob(const Destination& dst, const Source& src, std::size_t pixelBytes);
FERRY_API RasterJob sliceJob(const Destination& dst, const Source& src, std::size_t pixelBytes, Rect rect);
FERRY_API RasterJob concatenateJob(const Destination& dst, std::span<const Source> inputs, std::size_t pixelBytes,
                                   Direction direction);
FERRY_API RasterJob rectanglesJob(const Destination& dst, std::span<const Source> sources, std::size_t pixelBytes,
                                  std::span<const RectCopy> copies);

}  // namespace detail

// Tensors. TensorView's members say what the arguments mean; chain them into `copyTensor` to do several at once.

template <typename T>
Raster<T> copyTensor(const TensorView<T>& dst, const detail::ViewToRead<T>& src) {
  return detail::copyAs("copyTensor", dst, src);
}
template <typename T>
Raster<T> permute(const TensorView<T>& dst, const detail::ViewToRead<T>& src, const PerAxis<AxisIndex>& order) {
  return detail::copyAs("permute", dst, src.permuted(order));
}
template <typename T>
Raster<T> slice(const TensorView<T>& dst, const detail::ViewToRead<T>& src, const Slice& part) {
  return detail::copyAs("slice", dst, src.sliced(part));
}
template <typename T>
Raster<T> flip(const TensorView<T>& dst, const detail::ViewToRead<T>& src, AxisIndex axis) {
  return detail::copyAs("flip", dst, src.flipped(axis));
}
template <typename T>
Raster<T> rotate(const TensorView<T>& dst, const detail::ViewToRead<T>& src, Rotation rotation, PictureAxes axes = {}) {
  return detail::copyAs("rotate", dst, src.rotated(rotation, axes));
}
template <typename T>
Raster<T> transpose(const TensorView<T>& dst, const detail::ViewToRead<T>& src, PictureAxes axes = {}) {
  return detail::copyAs("transpose", dst, src.transposed(axes));
}
template <typename T>
Raster<T> broadcast(const TensorView<T>& dst, const detail::ViewToRead<T>& src) {
  return detail::copyAs("broadcast", dst, src.broadcast(dst.shape()));
}
/// Repeats the source to fill a destination of its rank, whose every size is a multiple of the source's.
template <typename T>
Raster<T> tile(const TensorView<T>& dst, const detail::ViewToRead<T>& src) {
  return detail::rasterOf<T>(detail::tileJob(detail::Access::ref(dst), detail::Access::ref(src)));
}
template <typename T>
Raster<T> concatenate(const TensorView<T>& dst, const std::vector<detail::ViewToRead<T>>& inputs, AxisIndex axis) {
  return detail::rasterOf<T>(detail::concatenateJob(detail::Access::ref(dst), detail::refsOf(inputs), axis));
}

// Images: each is a Buffer2D or its owner, with any pitch. Name the pixel's type, as in `flip<std::uint32_t>(...)`.

template <detail::FillValue Pixel>
Raster<Pixel> flip(const Destination& dst, const Source& src, Direction direction) {
  return detail::rasterOf<Pixel>(detail::flipJob(dst, src, sizeof(Pixel), direction));
}
template <detail::FillValue Pixel>
Raster<Pixel> rotate(const Destination& dst, const Source& src, Rotation rotation) {
  return detail::rasterOf<Pixel>(detail::rotateJob(dst, src, sizeof(Pixel), rotation));
}
template <detail::FillValue Pixel>
Raster<Pixel> transpose(const Destination& dst, const Source& src) {
  return detail::rasterOf<Pixel>(detail::transposeJob(dst, src, sizeof(Pixel)));
}
template <detail::FillValue Pixel>
Raster<Pixel> slice(const Destination& dst, const Source& src, Rect rect) {
  return detail::rasterOf<Pixel>(detail::sliceJob(dst, src, sizeof(Pixel), rect));
}
/// Side by side, or one below the other.
template <detail::FillValue Pixel>
Raster<Pixel> concatenate(const Destination& dst, const std::vector<Source>& inputs, Direction direction) {
  return detail::rasterOf<Pixel>(detail::concatenateJob(dst, inputs, sizeof(Pixel), direction));
}
/// The copies need not cover the destination.
template <detail::FillValue Pixel>
Raster<Pixel> copyRectangles(const Destination& dst, const std::vector<Source>& sources,
                             const std::vector<RectCopy>& copies) {
  return detail::rasterOf<Pixel>(detail::rectanglesJob(dst, sources, sizeof(Pixel), copies));
}

}  // namespace ferry::inline FERRY_ABI
