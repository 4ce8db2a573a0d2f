#include <algorithm>
#include <array>
#include <span>

#include <ferry/copy.hpp>

#include "base/errors.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/submit/submission.hpp"
#include "transfer/copy/transfer.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::Access;
using detail::invalid;
using detail::Side;
using detail::sideOf;
using detail::Submission;
using detail::Transfer;

/// The transfers have one size.
Status submit(Submission& submission, std::span<const Transfer> transfers) {
  if (detail::isEmpty(transfers.front().dst.layout)) {
    return Status::OK();
  }
  for (const Transfer& transfer : transfers) {
    submission.writes(transfer.dst);
    submission.reads(transfer.src);
  }
  return submission.run([&](detail::Encoder& encoder) {
    for (const Transfer& transfer : transfers) {
      FERRY_TRY(detail::enqueueTransfer(encoder, transfer));
    }
    return Status::OK();
  });
}

Status copy(Submission& submission, const Side& dst, const Side& src, std::optional<std::size_t> bytes) {
  FERRY_TRY_ASSIGN(const Transfer transfer, detail::checkTransfer(dst, src, bytes));
  return submit(submission, {&transfer, 1});
}

/// Linear memory as the rectangle that `memcpy2DAsync` describes in elements.
PotentialValue<Side> rectangleOf(Side side, const Rect& rect, std::size_t pitch, std::size_t elementBytes) {
  FERRY_TRY(side.checkLive());
  const detail::MemoryRef& memory = side.operand.area.memory;
  const std::size_t total = memory.bytes / elementBytes;
  side.operand.sizing = detail::Sizing::Rows;
  if (rect.width == 0 || rect.height == 0) {
    side.operand.area.layout = {};
    return side;
  }
  if (!detail::fits(rect.x, rect.width, pitch)) {
    return invalid("{} elements from x = {} do not fit the pitch of {} of {}", rect.width, rect.x, pitch, side.label());
  }
  const std::optional<std::size_t> first = detail::checkedProduct(rect.y, pitch, rect.x);
  const std::optional<std::size_t> span = detail::checkedProduct(rect.height - 1, pitch, rect.width);
  if (!first || !span || !detail::fits(*first, *span, total)) {
    return invalid("{}x{} elements at ({}, {}) with a pitch of {} do not fit in the {} elements of {}", rect.width,
                   rect.height, rect.x, rect.y, pitch, total, side.label());
  }
  if (memory.kind == detail::MemoryKind::Pageable && memory.address.offset == 0) {
    return invalid("{} is a null pointer", side.role);
  }
  const Layout2D layout{rect.width * elementBytes, rect.height, std::min(pitch, *span) * elementBytes};
  side.operand.area = {detail::subRange(memory, *first, *span, {elementBytes}), layout};
  return side;
}

Status copyRectangle(Submission& submission, const Side& dst, const Rect& dstRect, std::size_t dstPitch,
                     const Side& src, const Rect& srcRect, std::size_t srcPitch) {
  if (dst.hasRows() || src.hasRows()) {
    return invalid("it takes linear memory; for a Buffer2D or a Surface use memcpyAsync with view()");
  }
  const auto [smaller, elementBytes] = std::minmax(dst.operand.elementBytes, src.operand.elementBytes);
  if (elementBytes == 0 || (smaller != 0 && smaller != elementBytes)) {
    return invalid("it counts elements, but the destination's have {} bytes and the source's {}",
                   dst.operand.elementBytes, src.operand.elementBytes);
  }
  FERRY_TRY_ASSIGN(const Side to, rectangleOf(dst, dstRect, dstPitch, elementBytes));
  FERRY_TRY_ASSIGN(const Side from, rectangleOf(src, srcRect, srcPitch, elementBytes));
  return copy(submission, to, from, {});
}

enum class CubemapWay : bool { ToCubemap, FromCubemap };

using Faces = std::array<detail::Operand, kCubeFaces>;

template <typename... Memory>
Faces facesOf(const Memory&... faces) {
  return {sideOf(faces).operand...};
}

Status copyFaces(Submission& submission, CubemapWay direction, const CubemapSurface& cubemap, const Faces& faces,
                 std::size_t faceDim) {
  static constexpr std::array kRoles{"face +x", "face -x", "face +y", "face -y", "face +z", "face -z"};
  const detail::MemoryRef& image = Access::ref(cubemap).memory;
  FERRY_TRY(detail::checkLive(image, "the cubemap"));
  if (faceDim != cubemap.length()) {
    return invalid("faceDim is {}, but the cubemap {} has length {}", faceDim, detail::nameOf(image), cubemap.length());
  }
  std::array<Transfer, kCubeFaces> transfers;
  for (std::size_t index = 0; index < kCubeFaces; ++index) {
    const Side inside{detail::toOperand(cubemap.face(static_cast<CubeFace>(index))), "the cubemap"};
    const Side outside{faces[index], kRoles[index]};
    FERRY_TRY_ASSIGN(transfers[index], direction == CubemapWay::ToCubemap ? detail::checkTransfer(inside, outside)
                                                                          : detail::checkTransfer(outside, inside));
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      const auto& [dst, src] = transfers[earlier];
      if (detail::shareBytes(transfers[index].dst, dst) || detail::shareBytes(transfers[index].dst, src) ||
          detail::shareBytes(transfers[index].src, dst)) {
        return invalid("the copies of {} and {} overlap", kRoles[earlier], kRoles[index]);
      }
    }
  }
  return submit(submission, transfers);
}

}  // namespace

Status memcpyAsync(Destination dst, LastingSource src, Stream stream) {
  return Submission::async("memcpyAsync", stream).perform(copy, sideOf(dst), sideOf(src), std::nullopt);
}

Status memcpyAsync(Destination dst, LastingSource src, std::size_t bytes, Stream stream) {
  return Submission::async("memcpyAsync", stream).perform(copy, sideOf(dst), sideOf(src), bytes);
}

Status memcpyBlocking(Destination dst, Source src) {
  return Submission::blocking("memcpyBlocking").perform(copy, sideOf(dst), sideOf(src), std::nullopt);
}

Status memcpyBlocking(Destination dst, Source src, std::size_t bytes) {
  return Submission::blocking("memcpyBlocking").perform(copy, sideOf(dst), sideOf(src), bytes);
}

Status memcpyBlocking(Destination dst, Source src, Stream stream) {
  return Submission::blocking("memcpyBlocking", stream).perform(copy, sideOf(dst), sideOf(src), std::nullopt);
}

Status memcpyBlocking(Destination dst, Source src, std::size_t bytes, Stream stream) {
  return Submission::blocking("memcpyBlocking", stream).perform(copy, sideOf(dst), sideOf(src), bytes);
}

Status memcpy2DAsync(Destination dst, LastingSource src, std::size_t srcX, std::size_t srcY, std::size_t dstX,
                     std::size_t dstY, std::size_t width, std::size_t height, std::size_t srcPitch,
                     std::size_t dstPitch, Stream stream) {
  return Submission::async("memcpy2DAsync", stream)
      .perform(copyRectangle, sideOf(dst), Rect{dstX, dstY, width, height}, dstPitch, sideOf(src),
               Rect{srcX, srcY, width, height}, srcPitch);
}

Status memcpyCubemapAsync(CubemapSurface& dst, LastingSource xp, LastingSource xn, LastingSource yp, LastingSource yn,
                          LastingSource zp, LastingSource zn, std::size_t faceDim, Stream stream) {
  return Submission::async("memcpyCubemapAsync", stream)
      .perform(copyFaces, CubemapWay::ToCubemap, dst, facesOf(xp, xn, yp, yn, zp, zn), faceDim);
}

Status memcpyCubemapBlocking(CubemapSurface& dst, Source xp, Source xn, Source yp, Source yn, Source zp, Source zn,
                             std::size_t faceDim) {
  return Submission::blocking("memcpyCubemapBlocking")
      .perform(copyFaces, CubemapWay::ToCubemap, dst, facesOf(xp, xn, yp, yn, zp, zn), faceDim);
}

Status memcpyCubemapAsync(Destination xp, Destination xn, Destination yp, Destination yn, Destination zp,
                          Destination zn, const CubemapSurface& src, std::size_t faceDim, Stream stream) {
  return Submission::async("memcpyCubemapAsync", stream)
      .perform(copyFaces, CubemapWay::FromCubemap, src, facesOf(xp, xn, yp, yn, zp, zn), faceDim);
}

Status memcpyCubemapBlocking(Destination xp, Destination xn, Destination yp, Destination yn, Destination zp,
                             Destination zn, const CubemapSurface& src, std::size_t faceDim) {
  return Submission::blocking("memcpyCubemapBlocking")
      .perform(copyFaces, CubemapWay::FromCubemap, src, facesOf(xp, xn, yp, yn, zp, zn), faceDim);
}

}  // namespace ferry::inline FERRY_ABI
