#include <ferry/fill.hpp>

#include "base/errors.hpp"
#include "runtime/allocation/operands.hpp"
#include "runtime/submit/submission.hpp"
#include "transfer/fill/route_fill.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::invalid;
using detail::Side;
using detail::sideOf;
using detail::Submission;
using Element = std::span<const std::byte>;

constexpr std::uint8_t kZero = 0;

Status fill(Submission& submission, const Side& dst, Element element, std::optional<std::size_t> bytes) {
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
  submission.writes(area);
  return submission.run([&](detail::Encoder& encoder) { return detail::enqueueFill(encoder, area, element); });
}

Status fillWithByte(Submission& submission, const Side& dst, std::uint8_t value, std::optional<std::size_t> bytes) {
  return fill(submission, dst, detail::bytesOf(value), bytes);
}

Status fillWithValue(Submission& submission, const Side& dst, Element element) {
  FERRY_TRY(dst.checkLive());
  const detail::Area& area = dst.operand.area;
  if (detail::isImage(area) && element.size() != area.format.bytes()) {
    return invalid("the value has {} bytes, but the {} texels of {} have {}", element.size(), area.format.name(),
                   dst.label(), area.format.bytes());
  }
  return fill(submission, dst, element, {});
}

}  // namespace

Status memsetToZeroAsync(Destination dst, Stream stream) {
  return Submission::async("memsetToZeroAsync", stream).perform(fillWithByte, sideOf(dst), kZero, std::nullopt);
}

Status memsetToZeroAsync(Destination dst, std::size_t bytes, Stream stream) {
  return Submission::async("memsetToZeroAsync", stream).perform(fillWithByte, sideOf(dst), kZero, bytes);
}

Status memsetToZeroBlocking(Destination dst, std::optional<Stream> stream) {
  return Submission::blocking("memsetToZeroBlocking", stream).perform(fillWithByte, sideOf(dst), kZero, std::nullopt);
}

Status memsetToZeroBlocking(Destination dst, std::size_t bytes, std::optional<Stream> stream) {
  return Submission::blocking("memsetToZeroBlocking", stream).perform(fillWithByte, sideOf(dst), kZero, bytes);
}

Status memsetAsync(Destination dst, std::uint8_t value, Stream stream) {
  return Submission::async("memsetAsync", stream).perform(fillWithByte, sideOf(dst), value, std::nullopt);
}

Status memsetBlocking(Destination dst, std::uint8_t value, std::optional<Stream> stream) {
  return Submission::blocking("memsetBlocking", stream).perform(fillWithByte, sideOf(dst), value, std::nullopt);
}

Status detail::fillAsync(Destination dst, Element element, Stream stream) {
  return Submission::async("fillAsync", stream).perform(fillWithValue, sideOf(dst), element);
}

Status detail::fillBlocking(Destination dst, Element element, std::optional<Stream> stream) {
  return Submission::blocking("fillBlocking", stream).perform(fillWithValue, sideOf(dst), element);
}

}  // namespace ferry::inline FERRY_ABI
