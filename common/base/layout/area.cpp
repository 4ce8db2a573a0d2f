#include "base/layout/area.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Whether the bytes from `first` up to `end` touch a row of the area.
bool touchesARow(const Area& area, std::size_t first, std::size_t end) {
  const std::size_t start = area.memory.address.offset;
  const Layout2D& layout = area.layout;
  const std::size_t firstRowEndingLater =
      first < start + layout.widthBytes ? 0 : (first - start - layout.widthBytes) / layout.pitchBytes + 1;
  return firstRowEndingLater < layout.height && start + firstRowEndingLater * layout.pitchBytes < end;
}

}  // namespace

bool shareBytes(const Area& a, const Area& b) {
  if (a.memory.address.object != b.memory.address.object || isEmpty(a.layout) || isEmpty(b.layout)) {
    return false;
  }
  const bool aStartsFirst = a.memory.address.offset <= b.memory.address.offset;
  const Area& early = aStartsFirst ? a : b;
  const Area& late = aStartsFirst ? b : a;
  const std::size_t earlyEnd = early.memory.address.offset + spanBytes(early.layout);

  // At one pitch, every row of the later area meets the earlier one as its first row does, or lies beyond it.
  const std::size_t rows = late.layout.pitchBytes == early.layout.pitchBytes ? 1 : late.layout.height;
  std::size_t first = late.memory.address.offset;
  for (std::size_t row = 0; row < rows && first < earlyEnd; ++row, first += late.layout.pitchBytes) {
    if (touchesARow(early, first, first + late.layout.widthBytes)) {
      return true;
    }
  }
  return false;
}

}  // namespace ferry::inline FERRY_ABI::detail
