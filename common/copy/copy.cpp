#include <algorithm>
#include <array>
#include <span>

#include <ferry/copy.hpp>

#include "copy/transfer.hpp"
#include "core/errors.hpp"
#include "memory/allocations.hpp"
#include "stream/submission.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::Access;
using detail::invalid;
using detail::named;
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
    submission.uses(transfer.dst);
    submission.uses(transfer.src);
  }
  return submission.run([&](detail::Queue& queue) {
    for (const Transfer& transfer : transfers) {
      FERRY_TRY(detail::enqueueTransfer(queue, transfer));
    }
    return Status::OK();
  });
}

Status copy(const Side& dst, const Side& src, std::optional<std::size_t> bytes, Submission submission) {
  FERRY_TRY(submission.open());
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

Status copyRectangle(const Side& dst, const Rect& dstRect, std::size_t dstPitch, const Side& src, const Rect& srcRect,
                     std::size_t srcPitch, Stream stream) {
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
  return copy(to, from, {}, Submission::async(stream));
}

enum class Direction : bool { ToCubemap, FromCubemap };

template <typename Memory>
Status copyFaces(Direction direction, const CubemapSurface& cubemap, const std::array<Memory, kCubeFaces>& faces,
                 std::size_t faceDim, Submission submission) {
  static constexpr std::array kRoles{"face +x", "face -x", "face +y", "face -y", "face +z", "face -z"};
  FERRY_TRY(submission.open());
  const detail::MemoryRef& image = Access::ref(cubemap).memory;
  FERRY_TRY(detail::checkLive(image, "the cubemap"));
  if (faceDim != cubemap.length()) {
    return invalid("faceDim is {}, but the cubemap {} has length {}", faceDim, detail::nameOf(image), cubemap.length());
  }
  std::array<Transfer, kCubeFaces> transfers;
  for (std::size_t index = 0; index < kCubeFaces; ++index) {
    const Side inside{detail::toOperand(cubemap.face(static_cast<CubeFace>(index))), "the cubemap"};
    const Side outside{Access::ref(faces[index]), kRoles[index]};
    FERRY_TRY_ASSIGN(transfers[index], direction == Direction::ToCubemap ? detail::checkTransfer(inside, outside)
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
  return named("memcpyAsync", copy(sideOf(dst), sideOf(src), {}, Submission::async(stream)));
}

Status memcpyAsync(Destination dst, LastingSource src, std::size_t bytes, Stream stream) {
  return named("memcpyAsync", copy(sideOf(dst), sideOf(src), bytes, Submission::async(stream)));
}

Status memcpyBlocking(Destination dst, Source src) {
  return named("memcpyBlocking", copy(sideOf(dst), sideOf(src), {}, Submission::blocking()));
}

Status memcpyBlocking(Destination dst, Source src, std::size_t bytes) {
  return named("memcpyBlocking", copy(sideOf(dst), sideOf(src), bytes, Submission::blocking()));
}

Status memcpyBlocking(Destination dst, Source src, Stream stream) {
  return named("memcpyBlocking", copy(sideOf(dst), sideOf(src), {}, Submission::blocking(stream)));
}

Status memcpyBlocking(Destination dst, Source src, std::size_t bytes, Stream stream) {
  return named("memcpyBlocking", copy(sideOf(dst), sideOf(src), bytes, Submission::blocking(stream)));
}

Status memcpy2DAsync(Destination dst, LastingSource src, std::size_t srcX, std::size_t srcY, std::size_t dstX,
                     std::size_t dstY, std::size_t width, std::size_t height, std::size_t srcPitch,
                     std::size_t dstPitch, Stream stream) {
  return named("memcpy2DAsync", copyRectangle(sideOf(dst), {dstX, dstY, width, height}, dstPitch, sideOf(src),
                                              {srcX, srcY, width, height}, srcPitch, stream));
}

Status memcpyCubemapAsync(CubemapSurface& dst, LastingSource xp, LastingSource xn, LastingSource yp, LastingSource yn,
                          LastingSource zp, LastingSource zn, std::size_t faceDim, Stream stream) {
  return named("memcpyCubemapAsync", copyFaces(Direction::ToCubemap, dst, std::array{xp, xn, yp, yn, zp, zn}, faceDim,
                                               Submission::async(stream)));
}

Status memcpyCubemapBlocking(CubemapSurface& dst, Source xp, Source xn, Source yp, Source yn, Source zp, Source zn,
                             std::size_t faceDim) {
  return named("memcpyCubemapBlocking", copyFaces(Direction::ToCubemap, dst, std::array{xp, xn, yp, yn, zp, zn},
                                                  faceDim, Submission::blocking()));
}

Status memcpyCubemapAsync(Destination xp, Destination xn, Destination yp, Destination yn, Destination zp,
                          Destination zn, const CubemapSurface& src, std::size_t faceDim, Stream stream) {
  return named("memcpyCubemapAsync", copyFaces(Direction::FromCubemap, src, std::array{xp, xn, yp, yn, zp, zn}, faceDim,
                                               Submission::async(stream)));
}

Status memcpyCubemapBlocking(Destination xp, Destination xn, Destination yp, Destination yn, Destination zp,
                             Destination zn, const CubemapSurface& src, std::size_t faceDim) {
  return named("memcpyCubemapBlocking", copyFaces(Direction::FromCubemap, src, std::array{xp, xn, yp, yn, zp, zn},
                                                  faceDim, Submission::blocking()));
}

}  // namespace ferry::inline FERRY_ABI
