#pragma once

#include "pixel_rows.hpp"

// The CPU's resampling. It gives the bits of a GPU's, since it adds the same products in the same order.
namespace ferry::inline FERRY_ABI::kernels {

/// What one item writes: a rectangle of a pass's samples, which is MaxPixels wide at most.
struct HostTile {
  const FrameOut& dst;
  const Output& output;
  const FrameIn& frame;
  const Input& input;
  Pass pass;
  int left, top, width, height;

  /// The sample that a column of the tile shows.
  int sampleAt(int column) const { return min(left + column, pass.lastColumn); }
  bool hasPaddingIn(int y) const {
    return !isAllPicture(pass.axes.across, left, width) || !isAllPicture(pass.axes.down, y, 1);
  }
  void write(Pixels& pixels, int y) const {
    writePixelRow(dst, output, input, pass, pixels, left, y, width, hasPaddingIn(y));
  }
};

// The tile's columns and rows meet the picture.
void blendTile(const HostTile& tile);
void filterTile(const HostTile& tile);

}  // namespace ferry::inline FERRY_ABI::kernels
