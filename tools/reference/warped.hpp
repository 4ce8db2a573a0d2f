#pragma once

#include <ferry/orientation.hpp>
#include <ferry/warp.hpp>

#include "picture.hpp"

// References for turns and warps, in doubles, written from the manual's definitions and not from Ferry's code.
namespace ferry::test {

struct Position {
  double x, y;
};

/// From an output's position to its source's.
using PositionAt = std::function<Position(Position)>;

/// For a source of that spec.
PositionAt positionsOf(Orientation orientation, const FrameSpec& source);
/// For nine elements that map the output to the source.
PositionAt positionsOf(const std::array<double, 9>& rows);

/// With its chroma where the turn takes it. Its sides are whole chroma samples, and these keep their shape.
Picture turned(const Picture& source, Orientation orientation);

struct Warped {
  const Picture& source;
  PositionAt positionAt;
  WarpOptions options{};
  /// What the destination held, for Border::Leave.
  const Picture* before = nullptr;
};

/// Describes the first sample that is not the warp's, or is empty. It allows for positions in single precision. With a
/// `rowStep` it looks at some samples of every so many rows.
std::string firstWarpMismatch(const Picture& actual, const Warped& expected, std::size_t rowStep = 1);

}  // namespace ferry::test
