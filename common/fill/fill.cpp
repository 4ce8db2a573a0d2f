#include <ferry/fill.hpp>

#include "core/errors.hpp"
#include "fill/route_fill.hpp"
#include "memory/operands.hpp"
#include "stream/submission.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::invalid;
using detail::named;
using detail::Side;
using detail::sideOf;
using detail::Submission;
using Element = std::span<const std::byte>;

Status fill(const Side& dst, Element element, std::optional<std::size_t> bytes, Submission submission) {
  FERRY_TRY(submission.open());
  FERRY_TRY(dst.checkLive());
  FERRY_TRY_ASSIGN(const Layout2D extent, dst.extent(bytes));
  FERRY_TRY_ASSIGN(const detail::Area area, dst.shapedAs(extent));
  if (detail::isEmpty(extent)) {
    return Status::OK();
  }
  if (extent.widthBytes % element.size() != 0) {
    return invalid("the rows of {} have {} bytes, which is not a whole number of {}-byte values", dst.label(),
                   extent.widthBytes, element.size());
  }
  submission.uses(area);
  return submission.run([&](detail::Queue& queue) { return detail::enqueueFill(queue, area, element); });
}

Status fillWithByte(const Side& dst, std::uint8_t value, std::optional<std::size_t> bytes, Submission submission) {
  return fill(dst, detail::bytesOf(value), bytes, std::move(submission));
}

Status fillWithValue(const Side& dst, Element element, Submission submission) {
  FERRY_TRY(dst.checkLive());
  const detail::Area& area = dst.operand.area;
  if (detail::isImage(area) && element.size() != area.format.bytes()) {
    return invalid("the value has {} bytes, but the {} texels of {} have {}", element.size(), area.format.name(),
                   dst.label(), area.format.bytes());
  }
  return fill(dst, element, {}, std::move(submission));
}

}  // namespace

Status memsetToZeroAsync(Destination dst, Stream stream) {
  return named("memsetToZeroAsync", fillWithByte(sideOf(dst), 0, {}, Submission::async(stream)));
}

Status memsetToZeroAsync(Destination dst, std::size_t bytes, Stream stream) {
  return named("memsetToZeroAsync", fillWithByte(sideOf(dst), 0, bytes, Submission::async(stream)));
}

Status memsetToZeroBlocking(Destination dst, std::optional<Stream> stream) {
  return named("memsetToZeroBlocking", fillWithByte(sideOf(dst), 0, {}, Submission::blocking(stream)));
}

Status memsetToZeroBlocking(Destination dst, std::size_t bytes, std::optional<Stream> stream) {
  return named("memsetToZeroBlocking", fillWithByte(sideOf(dst), 0, bytes, Submission::blocking(stream)));
}

Status memsetAsync(Destination dst, std::uint8_t value, Stream stream) {
  return named("memsetAsync", fillWithByte(sideOf(dst), value, {}, Submission::async(stream)));
}

Status memsetBlocking(Destination dst, std::uint8_t value, std::optional<Stream> stream) {
  return named("memsetBlocking", fillWithByte(sideOf(dst), value, {}, Submission::blocking(stream)));
}

Status detail::fillAsync(Destination dst, Element element, Stream stream) {
  return named("fillAsync", fillWithValue(sideOf(dst), element, Submission::async(stream)));
}

Status detail::fillBlocking(Destination dst, Element element, std::optional<Stream> stream) {
  return named("fillBlocking", fillWithValue(sideOf(dst), element, Submission::blocking(stream)));
}

}  // namespace ferry::inline FERRY_ABI
