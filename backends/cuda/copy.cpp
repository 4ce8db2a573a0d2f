#include <limits>

#include "base/layout/area.hpp"
#include "image.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

using detail::isImage;

/// The driver takes no larger pitch.
constexpr std::size_t kMaxPitch = std::numeric_limits<int>::max();

std::size_t pitchOf(const Area& area) {
  return area.layout.height == 1 ? area.layout.widthBytes : area.layout.pitchBytes;
}

void describeSide(const Area& area, cudaArray_t& array, cudaPos& position, cudaPitchedPtr& pointer) {
  if (!isImage(area)) {
    pointer = {area.memory.address.pointer(), pitchOf(area), area.layout.widthBytes, area.layout.height};
    return;
  }
  const ByteRect place = detail::placeInImage(area);
  const auto faceHeight = static_cast<std::size_t>(imageOf(area).height);
  array = static_cast<cudaArray_t>(imageOf(area).array);
  position = {place.xBytes / area.format.bytes(), place.y % faceHeight, place.y / faceHeight};
}

Status copyWithImage(cudaStream_t stream, const Area& dst, const Area& src) {
  cudaMemcpy3DParms copy{};
  describeSide(dst, copy.dstArray, copy.dstPos, copy.dstPtr);
  describeSide(src, copy.srcArray, copy.srcPos, copy.srcPtr);
  copy.extent = {dst.layout.widthBytes / (isImage(dst) ? dst : src).format.bytes(), dst.layout.height, 1};
  copy.kind = cudaMemcpyDefault;
  return FERRY_CUDA(cudaMemcpy3DAsync, &copy, stream);
}

Status copyRows(cudaStream_t stream, const Area& dst, const Area& src) {
  const Layout2D& layout = dst.layout;
  if (layout.height > 1 && std::max(layout.pitchBytes, src.layout.pitchBytes) > kMaxPitch) {
    for (std::size_t y = 0; y < layout.height; ++y) {
      const ByteRect row{0, y, layout.widthBytes, 1};
      FERRY_TRY(copyRows(stream, detail::partOf(dst, row), detail::partOf(src, row)));
    }
    return Status::OK();
  }
  if (isImage(dst) || isImage(src)) {
    return copyWithImage(stream, dst, src);
  }
  void* const to = dst.memory.address.pointer();
  const void* const from = src.memory.address.pointer();
  if (layout.height == 1) {
    return FERRY_CUDA(cudaMemcpyAsync, to, from, layout.widthBytes, cudaMemcpyDefault, stream);
  }
  return FERRY_CUDA(cudaMemcpy2DAsync, to, layout.pitchBytes, from, src.layout.pitchBytes, layout.widthBytes,
                    layout.height, cudaMemcpyDefault, stream);
}

}  // namespace

Status copy(StreamObject* stream, const Area& dst, const Area& src) {
  FERRY_ON_STREAM(stream);
  return copyRows(stream->native, dst, src);
}

bool kernelsKeepBits(TexelFormat /*format*/) { return true; }

/// The driver matches the kernel on aligned linear memory, at best, and is 1.6 to 5 times slower on any other shape.
/// What is left is the cost of starting, which is lower for a kernel that can start early.
bool kernelCopiesFaster(const Area& dst, const Area& src) {
  constexpr std::size_t kAlignment = 16;
  const bool plain = detail::isContiguous(dst) && detail::isContiguous(src) &&
                     detail::rowsAreAligned(dst, kAlignment) && detail::rowsAreAligned(src, kAlignment);
  return !plain || kernelsStartEarly(dst.memory.device);
}

}  // namespace ferry::inline FERRY_ABI::backend
