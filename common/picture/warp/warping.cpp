#include "picture/warp/warping.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "picture/resize/geometry.hpp"
#include "picture/resize/resampling.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "picture/warp/warp_launch.hpp"
#include "runtime/seam/native_kernels.hpp"
#include "transfer/copy/table.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

static_assert(kernels::WarpBicubic == int(WarpFilter::Bicubic) && kernels::BorderClamp == int(Border::Clamp) &&
              kernels::BorderMirror == int(Border::Mirror) && kernels::BorderLeave == int(Border::Leave));

/// Gives each picture its frame on the stream's device.
PotentialValue<std::vector<KernelFrame>> fetchPictures(Encoder& encoder, ScratchFrames& scratch,
                                                       std::span<const WarpedPicture> pictures) {
  const kernels::FrameShape shape = shapeOf(pictures.front().frame.spec);
  std::vector<KernelFrame> frames;
  frames.reserve(pictures.size());
  for (const FrameRef* last = nullptr; const WarpedPicture& picture : pictures) {
    // The faces of one frame usually come together, and need one copy of it.
    if (last != nullptr && *last == picture.frame) {
      frames.push_back(frames.back());
      continue;
    }
    FERRY_TRY_ASSIGN(const FrameRef inReach, scratch.fetch(picture.frame));
    for (const Area& plane : planesOf(inReach)) {
      FERRY_TRY(encoder.noteUse(plane.memory));
    }
    frames.push_back(placed(shape, inReach));
    last = &picture.frame;
  }
  return frames;
}

/// Takes as many as fit in the launch's list of buffers.
Status enqueueSomeWarps(Encoder& encoder, WarpLaunch& launch, const ComponentOrder& order,
                        std::span<const WarpedPicture> pictures, std::span<const KernelFrame> frames) {
  BufferListBuilder buffers;
  std::vector<kernels::Picture> described;
  std::vector<kernels::Homography> matrices;
  for (std::size_t index = 0; index < pictures.size() && buffers.hasRoomFor(kMaxPlanes); ++index) {
    kernels::Picture& picture = described.emplace_back();
    picture.axes = blankAxes(sizeOf(pictures[index].frame.spec), {});
    picture.slot = static_cast<int>(pictures[index].slot);
    describeRows(picture, frames[index], order, buffers);
    matrices.push_back(pictures[index].matrix);
  }
  launch.buffers = buffers.list();
  launch.count = described.size();
  launch.picture = described.front();
  launch.matrix = matrices.front();
  if (launch.count == 1) {
    launch.pictureTable = launch.matrixTable = {};
    return backend::enqueueWarp(encoder, launch);
  }
  return withTables(encoder, std::as_bytes(std::span(described)), std::as_bytes(std::span(matrices)),
                    [&](const Area& ofPictures, const Area& ofMatrices) {
                      launch.pictureTable = ofPictures;
                      launch.matrixTable = ofMatrices;
                      return backend::enqueueWarp(encoder, launch);
                    });
}

}  // namespace

Status enqueueWarps(Encoder& encoder, const ResampledOutput& output, std::span<const WarpedPicture> pictures,
                    const Placing& placing, const WarpOptions& options) {
  ScratchFrames scratch(encoder);
  FERRY_TRY_ASSIGN(const std::vector<KernelFrame> frames, fetchPictures(encoder, scratch, pictures));
  // Like the wide filters, a warp samples each plane on its own grid and then converts.
  const SourceKind kind = kindOf(pictures.front().frame.spec,
                                 {.filter = ResizeFilter::Bicubic, .padding = options.colour, .tone = options.tone});
  const auto [input, order] = planInput(kind, frames.front().shape, output, MapsFirst::WhereNeeded);
  WarpLaunch launch{output.frame, output.placing, input, placing.warp, placing.table};
  launch.warp.filter = static_cast<int>(options.filter);
  launch.warp.border = static_cast<int>(options.border);
  launch.warp.inverseSize = {1 / static_cast<float>(frames.front().shape.width),
                             1 / static_cast<float>(frames.front().shape.height)};
  for (const KernelFrame& frame : frames) {
    launch.pitchesFitInts = launch.pitchesFitInts && pitchesFitRuns(frame);
    launch.addressBits |= addressBitsOf(frame);
    launch.input.shape.aligned &= frame.shape.aligned;
  }
  for (std::size_t done = 0; done < pictures.size(); done += launch.count) {
    FERRY_TRY(enqueueSomeWarps(encoder, launch, order, pictures.subspan(done), std::span(frames).subspan(done)));
  }
  return Status::OK();
}

Status warpInto(Encoder& encoder, const FrameRef& dst, const WarpedPicture& picture, const Placing& placing,
                const WarpOptions& options) {
  const auto into = [&](const ResampledOutput& output) {
    return enqueueWarps(encoder, output, {&picture, 1}, placing, options);
  };
  if (options.border != Border::Leave) {
    return writeResampled(encoder, dst, {}, into);
  }
  return ScratchFrames(encoder).update(dst, [&](const FrameRef& frame) { return into(outputInto(frame)); });
}

}  // namespace ferry::inline FERRY_ABI::detail
