#pragma once

#include <cstdint>

#include <ferry/geometry.hpp>

#include "base/layout/shape.hpp"

// Whether strided sets of bytes meet.
namespace ferry::inline FERRY_ABI::detail {

/// `count` steps of `stride` bytes, or fewer.
struct Steps {
  ByteOffset stride = 0;
  std::int64_t count = 0;

  bool operator==(const Steps&) const = default;
};

/// The bytes of one side of a Shape: a run, repeated along axes whose strides are positive and ascend.
struct Footprint {
  /// Of the lowest byte, from the shape's first cell.
  ByteOffset start = 0;
  ByteOffset runBytes = 1;
  PerAxis<Steps> axes{};

  static Footprint written(const Shape& shape);
  static Footprint read(const Shape& shape);
  /// They are not empty.
  static Footprint ofRows(const Layout2D& rows);

  /// From the lowest byte to just past the highest.
  ByteOffset extent() const;

  bool operator==(const Footprint&) const = default;
};

/// The general question is NP-hard, so searches draw on this. Rectangles and nested strides take a few steps each.
class Effort {
 public:
  explicit Effort(std::int64_t steps) : left_(steps) {}

  /// False once it has run out.
  bool spend(std::int64_t steps) { return (left_ -= steps) >= 0; }

 private:
  std::int64_t left_;
};

enum class Overlap : std::uint8_t { No, Yes, Undecided };

/// The first cell of `b` lies `distance` after that of `a`.
Overlap overlapBetween(const Footprint& a, const Footprint& b, ByteOffset distance, Effort& effort);
/// Whether two of the shape's cells share a byte of the destination.
Overlap overlapWithin(const Shape& shape, Effort& effort);

}  // namespace ferry::inline FERRY_ABI::detail
