#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/layout/shape.hpp"

// Which method suits a shape.
namespace ferry::inline FERRY_ABI::detail {

/// The widest access. Alignments are powers of two up to this.
inline constexpr ByteOffset kWidestUnit = 16;

/// The alignment that all numbers have whose bits are joined here.
constexpr ByteOffset alignmentOf(ByteOffset bits) { return (bits | kWidestUnit) & -(bits | kWidestUnit); }

enum class Method : std::uint8_t {
  /// For the only piece of a raster: Ferry's ordinary copy.
  LinearCopy,
  PitchedCopy,
  /// Cells of at least one widest unit.
  Rows,
  /// Small cells with a Crossing.
  Transpose,
  /// The same, where one of the two axes is a few channels.
  Shuffle,
  /// Runs that are contiguous in the destination only.
  Gather,
  General,
};

struct Technique {
  Method method = Method::General;
  /// What elements are widened to. Unless it is `aligned`, Rows, Transpose and Shuffle take any address.
  ByteOffset unitBytes = 1;
  /// Rows: every unit is aligned. Transpose and Shuffle: on each side, every stretch is whole, aligned, widest units.
  bool aligned = false;

  bool operator==(const Technique&) const = default;
};

/// A shape whose first axis is contiguous in the destination, while another is in the source.
struct Crossing {
  /// That other axis. It may go backwards.
  std::size_t axis = 0;
  /// The source is pixels of a few channels with nothing between them, and is best read as one stretch.
  bool packedSource = false;
  /// The same for the destination, padding included. At most one of the two is set.
  bool packedDestination = false;
};

/// `padding` is the bytes after each run (see `Shape::runBytes`) that are to be set to the fill value.
std::optional<Crossing> crossingOf(const Shape& shape, ByteOffset padding);

/// The alignments are those of the first cell. Padding is a multiple of `fillBytes`, and nothing may be able to write
/// it.
std::optional<Technique> chooseTechnique(const Shape& shape, ByteOffset dstAlignment, ByteOffset srcAlignment,
                                         ByteOffset padding, ByteOffset fillBytes);
Technique generalTechnique(const Shape& shape, ByteOffset alignment);
/// For a raster of one piece.
std::optional<Technique> plainCopyOf(const Shape& shape);

}  // namespace ferry::inline FERRY_ABI::detail
