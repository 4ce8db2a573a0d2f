#pragma once

#include <array>
#include <optional>

#include "support/test.hpp"

namespace ferry::test {

enum class Storage : std::uint8_t { Pageable, HostBuffer, Buffer, Buffer2D, Surface };
inline constexpr std::array kStorages{Storage::Pageable, Storage::HostBuffer, Storage::Buffer, Storage::Buffer2D,
                                      Storage::Surface};

/// An image of random bytes in any storage, with a plain model of what it should hold. Every byte outside the rectangle
/// that a test works on is a guard.
class Canvas {
 public:
  /// Without a stream, this and `actual` wait for the whole device.
  Canvas(Storage storage, std::size_t width, std::size_t height, TexelFormat format, Random& random,
         std::optional<Stream> stream = {});

  /// All of it in its natural form: linear memory has no rows.
  Destination whole();
  LastingSource wholeSource();
  /// In texels.
  Destination view(Rect rect);
  LastingSource source(Rect rect);

  void modelCopy(Rect to, const Canvas& source, Rect from);
  void modelFill(Rect rect, const Bytes& element);
  const Bytes& expected() const { return model_; }
  Bytes actual(std::optional<Stream> stream = {});

 private:
  template <typename Operand>
  Operand wholeAs();
  template <typename Operand>
  Operand viewAs(Rect rect);
  std::size_t offsetOf(std::size_t x, std::size_t y) const { return y * layout_.widthBytes + x * texelBytes_; }

  Storage storage_;
  std::size_t texelBytes_;
  Layout2D layout_;
  Bytes model_;
  Bytes pageable_;
  UniqueHostBuffer<std::uint8_t> hostBuffer_;
  UniqueBuffer<std::uint8_t> buffer_;
  UniqueBuffer2D buffer2D_;
  Surface surface_;
};

/// A rectangle of that size somewhere in a canvas of the other.
Rect placeRandomly(Random& random, std::size_t width, std::size_t height, std::size_t inWidth, std::size_t inHeight);

inline bool intersect(Rect a, Rect b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

}  // namespace ferry::test
