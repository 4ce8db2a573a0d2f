#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "transfer/raster/methods.hpp"
#include "transfer/raster/pieces.hpp"

// The second half of the planner: which method moves each piece. It is as pure as the first.
namespace ferry::inline FERRY_ABI::detail {

/// Of the start of each buffer.
struct Alignments {
  ByteOffset dst = kWidestUnit;
  std::vector<ByteOffset> sources{};

  bool operator==(const Alignments&) const = default;
};

struct Step {
  Technique technique{};
  std::vector<Piece> pieces{};
};

struct Schedule {
  std::vector<Shape> shapes{};
  /// For each shape: the bytes after each run (see `Shape::runBytes`) that its pieces set to the fill value.
  std::vector<ByteOffset> padding{};
  /// The destination is filled before the steps.
  bool fillsFirst = false;
  std::vector<Step> steps{};
};

struct ScheduleOptions {
  Alignments alignments{};
  /// What must be covered: the destination's bytes, not counting the gaps between its rows.
  ByteOffset dstBytes = 0;
  /// Zero for no fill.
  ByteOffset fillBytes = 0;
  /// Whether Gather, Transpose and Shuffle can write padding, which needs a destination without gaps.
  bool mayPad = false;
  /// For tests of the other methods.
  bool onlyGeneral = false;
};

/// No piece of a kernel is larger, padding included, so kernels count in 32 bits.
inline constexpr ByteOffset kMaxPieceBytes = ByteOffset{1} << 30U;

Schedule schedule(Pieces pieces, const ScheduleOptions& options);

/// A line for the fill and for each step.
std::string describe(const Schedule& schedule);

}  // namespace ferry::inline FERRY_ABI::detail
