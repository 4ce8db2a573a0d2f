#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "runtime/allocation/allocations.hpp"
#include "transfer/copy/transfer.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

std::string describeRows(const Side& side) {
  const Area& area = side.operand.area;
  if (isImage(area)) {
    return fmt::format("{} is {}x{} {} texels ({} bytes a row)", side.label(),
                       area.layout.widthBytes / area.format.bytes(), area.layout.height, area.format.name(),
                       area.layout.widthBytes);
  }
  return fmt::format("{} is {} rows of {} bytes", side.label(), area.layout.height, area.layout.widthBytes);
}

PotentialValue<Layout2D> commonRows(const Side& dst, const Side& src, std::optional<std::size_t> bytes) {
  const Area& to = dst.operand.area;
  const Area& from = src.operand.area;
  if (isImage(to) && isImage(from) && to.format != from.format) {
    return invalid("a copy does not convert texels, but {} and {}", describeRows(dst), describeRows(src));
  }
  FERRY_TRY_ASSIGN(const Layout2D dstRows, dst.extent(bytes));
  FERRY_TRY_ASSIGN(const Layout2D srcRows, src.extent(bytes));
  const bool agree = dstRows.widthBytes == srcRows.widthBytes && dstRows.height == srcRows.height;
  if (!agree && !(isEmpty(dstRows) && isEmpty(srcRows))) {
    return invalid("the sizes differ: {} and {}; use view() to copy a part", describeRows(dst), describeRows(src));
  }
  return dstRows;
}

PotentialValue<Layout2D> copiedExtent(const Side& dst, const Side& src, std::optional<std::size_t> bytes) {
  if (dst.hasRows() && src.hasRows()) {
    return commonRows(dst, src, bytes);
  }
  const bool dstDecides = dst.hasRows() || src.operand.sizing == Sizing::Unknown;
  return (dstDecides ? dst : src).extent(bytes);
}

}  // namespace

PotentialValue<Transfer> checkTransfer(const Side& dst, const Side& src, std::optional<std::size_t> bytes) {
  FERRY_TRY(dst.checkLive());
  FERRY_TRY(src.checkLive());
  FERRY_TRY_ASSIGN(const Layout2D extent, copiedExtent(dst, src, bytes));
  FERRY_TRY_ASSIGN(const Area to, dst.shapedAs(extent));
  FERRY_TRY_ASSIGN(const Area from, src.shapedAs(extent));
  if (shareBytes(to, from)) {
    const auto [first, second] = std::minmax(to.memory.address.offset, from.memory.address.offset);
    return invalid("{} and {} overlap: {} bytes are copied, and they start {} apart", dst.label(), src.label(),
                   payloadBytes(extent), second - first);
  }
  return Transfer{to, from};
}

}  // namespace ferry::inline FERRY_ABI::detail
