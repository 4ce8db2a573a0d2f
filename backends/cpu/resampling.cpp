// Cuts a launch of the resampling into tiles, one for each item.

#include <algorithm>

#include "base/arithmetic.hpp"
#include "picture/resize/resampling_launch.hpp"
#include "resampling_tile.hpp"
#include "runtime/launch/enqueue.hpp"
#include "runtime/seam/native_kernels.hpp"
#include "worker.hpp"

namespace ferry::inline FERRY_ABI::kernels {
namespace {

/// Enough to outweigh working out the weights across.
constexpr int kHostTileRows = 192;

void padRows(const HostTile& tile, int top, int bottom) {
  Pixels pixels{};
  for (int y = top; y < bottom; ++y) {
    // Without coverage a pixel is padding, whatever its sums.
    writePixelRow(tile.dst, tile.output, tile.input, tile.pass, pixels, tile.left, y, tile.width, true);
  }
}

__attribute__((noinline)) void resampleTile(HostTile tile, bool blends) {
  const int bottom = tile.top + tile.height;
  const Axis& down = tile.pass.axes.down;
  if (!meetsPicture(tile.pass.axes.across, tile.sampleAt(0), tile.width) ||
      !meetsPicture(down, tile.top, tile.height)) {
    padRows(tile, tile.top, bottom);
    return;
  }
  const int first = nearestInPicture(down, tile.top);
  const int end = nearestInPicture(down, bottom - 1) + 1;
  padRows(tile, tile.top, first);
  padRows(tile, end, bottom);
  tile.top = first;
  tile.height = end - first;
  (blends ? blendTile : filterTile)(tile);
}

FERRY_INLINE void resampleOnHost(Item item, int blends, int listing, FrameOut dst, Output output, Input oneInput,
                                 Picture onePicture, const Input* inputs, const Picture* pictures, Buffers buffers) {
  FERRY_LOOK_UP_PICTURE(listing, item.z, oneInput, onePicture, inputs, pictures, buffers)
  for (uchar*& start : dst.starts) {
    start += picture.slot * output.pictureStrideBytes;
  }
  const int across = detail::divideRoundingUp(dst.shape.paddedWidth, output.tileWidth);
  const int tileRow = item.y / across;
  const bool chroma = tileRow >= output.chromaItemRow;
  const Pass pass = passOf(&dst.shape, &output, &input, picture.axes, chroma);
  const int left = item.y % across * output.tileWidth;
  const int top = (chroma ? tileRow - output.chromaItemRow : tileRow) * kHostTileRows;
  if (item.x == 0 && left < pass.width) {
    resampleTile({dst, output, frame, input, pass, left, top, min(output.tileWidth, pass.width - left),
                  min(kHostTileRows, pass.height - top)},
                 blends != 0);
  }
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::kernels

namespace ferry::inline FERRY_ABI::backend {

Status enqueueResampling(detail::Encoder& encoder, detail::ResamplingLaunch& launch) {
  using detail::divideRoundingUp;
  // So that a tile's sums stay in the cache.
  constexpr long kSourceColumns = 1024;
  const long fitting = kSourceColumns * FERRY_ONE_SAMPLE / std::max(launch.picture.axes.across.step, 1L);
  const int width = launch.dst.shape.paddedWidth;
  const int across = divideRoundingUp(width, static_cast<int>(std::clamp<long>(fitting, 16, kernels::MaxPixels)));
  launch.output.tileWidth = divideRoundingUp(width, across);
  const auto tileRowsOf = [&](bool chroma) {
    return divideRoundingUp(launch.pass(chroma).height, kernels::kHostTileRows);
  };
  launch.output.chromaItemRow = tileRowsOf(false);
  const std::int64_t tiles = std::int64_t{divideRoundingUp(width, launch.output.tileWidth)} *
                             (tileRowsOf(false) + (launch.hasChromaPass() ? tileRowsOf(true) : 0));
  return detail::enqueue<kernels::resampleOnHost>(
      encoder, tasksOf(tiles, launch.count), int{launch.blends}, launch.listing, launch.dst, launch.output,
      launch.inputs.front(), launch.picture, launch.inputTable, launch.pictureTable, launch.buffers);
}

}  // namespace ferry::inline FERRY_ABI::backend
