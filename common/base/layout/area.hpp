#pragma once

#include <algorithm>
#include <cstddef>

#include <ferry/detail/memory_ref.hpp>

#include "base/arithmetic.hpp"

// Geometry of areas that have already been checked.
namespace ferry::inline FERRY_ABI::detail {

inline bool isEmpty(const Layout2D& layout) { return layout.widthBytes == 0 || layout.height == 0; }
inline bool isImage(const Area& area) { return area.memory.kind == MemoryKind::Image; }
inline bool isOnDevice(const Area& area) { return area.memory.kind == MemoryKind::Device || isImage(area); }

/// The bytes in the rows, without padding.
inline std::size_t payloadBytes(const Layout2D& layout) { return layout.widthBytes * layout.height; }

/// From the first byte of the first row to the last byte of the last.
inline std::size_t spanBytes(const Layout2D& layout) {
  return isEmpty(layout) ? 0 : (layout.height - 1) * layout.pitchBytes + layout.widthBytes;
}

/// Whether the rows can be treated as one long row.
inline bool isContiguous(const Area& area) {
  return !isImage(area) && (area.layout.height == 1 || area.layout.pitchBytes == area.layout.widthBytes);
}

/// Whether every row starts and ends at a multiple of `bytes`. An image's rows all start where its first does.
inline bool rowsAreAligned(const Area& area, std::size_t bytes) {
  const Layout2D& layout = area.layout;
  const std::size_t start = area.memory.address.offset;
  if (isImage(area)) {
    return (start % layout.pitchBytes | layout.widthBytes) % bytes == 0;
  }
  return (start | layout.widthBytes | (layout.height > 1 ? layout.pitchBytes : 0)) % bytes == 0;
}

/// The same first byte with other rows.
inline Area withLayout(Area area, const Layout2D& layout) {
  area.layout = layout;
  area.memory.bytes = spanBytes(layout);
  return area;
}

inline Area asOneRow(const Area& contiguous) { return withLayout(contiguous, {payloadBytes(contiguous.layout), 1}); }

inline Area partOf(Area area, const ByteRect& rect) {
  area.memory.address.offset += rect.y * area.layout.pitchBytes + rect.xBytes;
  return withLayout(area, {rect.widthBytes, rect.height, area.layout.pitchBytes});
}

/// Where a non-empty area lies in its image. A cubemap's rows are counted face after face.
inline ByteRect placeInImage(const Area& area) {
  const std::size_t offset = area.memory.address.offset;
  return {offset % area.layout.pitchBytes, offset / area.layout.pitchBytes, area.layout.widthBytes, area.layout.height};
}

/// Whether any byte lies in both. Exact.
bool shareBytes(const Area& a, const Area& b);

/// Cuts non-empty rows into rectangles of bounded size.
class Tiling {
 public:
  Tiling(const Layout2D& layout, std::size_t maxWidthBytes, std::size_t maxHeight)
      : layout_(layout), tileWidth_(maxWidthBytes), tileHeight_(maxHeight) {}

  /// Whole rows where they fit in `maxBytes`, and otherwise pieces of one row.
  static Tiling bySize(const Layout2D& layout, std::size_t maxBytes) {
    return {layout, maxBytes, std::max<std::size_t>(1, maxBytes / layout.widthBytes)};
  }

  std::size_t count() const { return columns() * divideRoundingUp(layout_.height, tileHeight_); }

  ByteRect operator[](std::size_t index) const {
    const std::size_t x = index % columns() * tileWidth_;
    const std::size_t y = index / columns() * tileHeight_;
    return {x, y, std::min(tileWidth_, layout_.widthBytes - x), std::min(tileHeight_, layout_.height - y)};
  }

 private:
  std::size_t columns() const { return divideRoundingUp(layout_.widthBytes, tileWidth_); }

  Layout2D layout_;
  std::size_t tileWidth_;
  std::size_t tileHeight_;
};

}  // namespace ferry::inline FERRY_ABI::detail
