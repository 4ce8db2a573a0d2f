#pragma once

#include "picture/filter/cell_planes.kernel.h"

// Which samples a separable filter takes along one axis, and how it weighs them.
FERRY_KERNELS_BEGIN

enum { KeepsSize, Halves, Doubles };
enum { EdgesMirror, EdgesClamp, EdgesWrapX };
enum { MostFilterTaps = 511 };

/// Where an output's first tap lies, from that of an even output `offset` before it.
FERRY_FUNCTION int scaledOffset(int scaling, int offset) {
  if (scaling == Halves) {
    return 2 * offset;
  }
  return scaling == Doubles ? offset >> 1 : offset;
}

/// Only a filter that keeps the size has taps of its own.
FERRY_FUNCTION int tapCountOf(int scaling, int own) {
  if (scaling == Halves) {
    return 5;
  }
  return scaling == Doubles ? 3 : own;
}

/// Adds one tap for an output of that parity. Doubling splits 1 4 6 4 1 between the even and the odd outputs.
FERRY_FUNCTION float addFilterTap(float sum, float value, int scaling, float ownWeight, int tap, int parity) {
  if (scaling == Halves) {
    const float beside = tap == 1 || tap == 3 ? 0.25f : 0.0625f;
    return fma(value, tap == 2 ? 0.375f : beside, sum);
  }
  if (scaling == Doubles) {
    const float even = tap == 1 ? 0.75f : 0.125f;
    return parity != 0 && tap == 0 ? sum : fma(value, parity != 0 ? 0.5f : even, sum);
  }
  return fma(value, ownWeight, sum);
}

/// The sample that stands at any index. A doubled picture is mirrored in its own last sample, which lies past the
/// source's.
FERRY_FUNCTION int sampleAtEdge(int index, int size, int scaling, int edges, bool across) {
  if (index >= 0 && index < size) {
    return index;
  }
  if (across && edges == EdgesWrapX) {
    return (index % size + size) % size;
  }
  if (edges == EdgesClamp || size == 1 || (scaling == Doubles && index > 0)) {
    return clamp(index, 0, size - 1);
  }
  const int inPeriod = max(index, -index) % (2 * size - 2);
  return min(inPeriod, 2 * size - 2 - inPeriod);
}

FERRY_KERNELS_END
