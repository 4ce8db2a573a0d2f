#pragma once

#include <cstddef>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI {

/// A rectangle in elements: the texels of a Surface, or the T of `view<T>`.
struct Rect {
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t width = 0;
  std::size_t height = 0;
};

/// A rectangle of untyped rows.
struct ByteRect {
  std::size_t xBytes = 0;
  std::size_t y = 0;
  std::size_t widthBytes = 0;
  std::size_t height = 0;
};

/// How rows lie in linear memory. The last row needs no padding after it.
struct Layout2D {
  std::size_t widthBytes = 0;
  std::size_t height = 0;
  /// From the start of one row to the start of the next. Left out, the rows are packed.
  std::size_t pitchBytes = widthBytes;

  bool operator==(const Layout2D&) const = default;
};

}  // namespace ferry::inline FERRY_ABI
