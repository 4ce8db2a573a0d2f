#include "picture/overlay/layering.hpp"

#include <algorithm>

#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/format/components.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "picture/light/plan_light.hpp"
#include "picture/overlay/backdrop.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/launch/buffer_list.hpp"
#include "runtime/seam/native_kernels.hpp"
#include "transfer/copy/table.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Their planes and masks fit any list of buffers. The frame is rounded after each launch, so all backends take as
/// many.
constexpr std::size_t kPiecesInLaunch = 8;
static_assert(kPiecesInLaunch * (kMaxPlanes + 1) <= kMaxListedBuffers);

long pixelsIn(kernels::Bounds bounds) { return long{bounds.right - bounds.left} * (bounds.bottom - bounds.top); }

kernels::Bounds around(kernels::Bounds a, kernels::Bounds b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
}

/// How many go into the next launch, and its bounds. Layers that lie far apart get launches of their own.
std::pair<std::size_t, kernels::Bounds> nextLaunchOf(std::span<const ShownLayer> shown) {
  constexpr long kPixelsWorthALaunch = 2'000'000;
  kernels::Bounds bounds = shown.front().bounds;
  long covered = 0;
  std::size_t count = 0;
  for (const ShownLayer& next : shown.first(std::min(shown.size(), kPiecesInLaunch))) {
    covered += pixelsIn(next.bounds);
    if (pixelsIn(around(bounds, next.bounds)) > 4 * covered + kPixelsWorthALaunch) {
      break;
    }
    bounds = around(bounds, next.bounds);
    ++count;
  }
  return {count, bounds};
}

PotentialValue<FrameRef> convertedTo(const FrameSpec& spec, const FrameRef& src, const ToneOptions& tone,
                                     Encoder& encoder, ScratchFrames& scratch) {
  FERRY_TRY_ASSIGN(const FrameRef converted, scratch.make(spec));
  FERRY_TRY(enqueueConversion(encoder, converted, src, {.tone = tone}));
  return converted;
}

/// Gathers the pieces of one launch.
class PieceList {
 public:
  PieceList(Encoder& encoder, const FrameSpec& frame, const ToneOptions& tone)
      : encoder_(encoder), frame_(frame), tone_(tone), scratch_(encoder) {}

  Status add(const ShownLayer& shown) {
    FERRY_TRY_ASSIGN(const FrameRef picture, fetchPicture(Access::ref(shown.layer->frame)));
    const KernelFrame rows = withoutColours(picture);
    kernels::LayerPiece& piece = pieces_.emplace_back();
    piece.shape = rows.shape;
    piece.shape.colours = overlayColoursOf(picture.spec, frame_);
    piece.shape.keepsFloats &= int{holdsFloats(describe(frame_.format))};
    piece.bounds = shown.bounds;
    piece.x = shown.x;
    piece.y = shown.y;
    piece.opacity = shown.layer->opacity;
    piece.premultiplied = int{alphaModeOf(picture.spec) == AlphaMode::Premultiplied};
    piece.layout = layoutOf(picture.spec.format);
    piece.runs = runsOf(piece, rows);
    for (std::size_t index = 0; index < kFramePointers; ++index) {
      FERRY_TRY(list(rows.planes[index], piece.buffers[index], piece.shape.components[index].topRow));
    }
    return shown.layer->mask ? addMask(piece, Access::ref(*shown.layer->mask)) : Status::OK();
  }

  Status enqueue(const OverlaidFrames& frames) {
    const auto withPieces = [&](const Area& table) {
      return backend::enqueueLayers(encoder_, {frames, pieces_, buffers_.list(), table});
    };
    return pieces_.size() == 1 ? withPieces({}) : withTable(encoder_, std::as_bytes(std::span(pieces_)), withPieces);
  }

 private:
  static int runsOf(const kernels::LayerPiece& piece, const KernelFrame& rows) {
    const kernels::ComponentShape& chroma = rows.shape.components[1];
    if (!hasAskewRuns(rows, piece.layout) || ((piece.x & chroma.shiftX) | (piece.y & chroma.shiftY)) != 0) {
      return kernels::NoRuns;
    }
    return piece.x % 4 == 0 && hasAlignedRuns(rows, piece.layout, 4) ? kernels::AlignedRuns : kernels::AskewRuns;
  }

  /// One whose colours an affine map makes the frame's.
  PotentialValue<FrameRef> fetchPicture(const FrameRef& picture) {
    const bool relights = changesLight(frame_.colour, picture.spec.colour);
    if (!relights && describe(picture.spec.format).model != ColourModel::Bayer) {
      return scratch_.fetch(picture);
    }
    FrameSpec spec = picture.spec;
    spec.format = holdsFloats(describe(frame_.format)) ? PixelFormat::RGBAF32 : PixelFormat::RGBA64;
    spec.colour.transfer = frame_.colour.transfer;
    spec.colour.primaries = frame_.colour.primaries;
    return convertedTo(spec, picture, tone_, encoder_, scratch_);
  }

  Status addMask(kernels::LayerPiece& piece, const FrameRef& mask) {
    const FrameSpec bytes{PixelFormat::Gray8, mask.spec.width, mask.spec.height};
    FERRY_TRY_ASSIGN(const FrameRef inReach, mask.spec.format == bytes.format
                                                 ? scratch_.fetch(mask)
                                                 : convertedTo(bytes, mask, tone_, encoder_, scratch_));
    const kernels::ComponentShape rows = withoutColours(inReach).shape.components[0];
    piece.hasMask = 1;
    piece.maskTopRow = rows.topRow;
    piece.maskPitch = rows.pitch;
    return list(inReach.planes[0], piece.maskBuffer, piece.maskTopRow);
  }

  Status list(const Area& plane, int& buffer, long& topRow) {
    const BufferListBuilder::Place place = buffers_.add(plane.memory.address);
    buffer = place.buffer;
    topRow += place.offset;
    return encoder_.noteUse(plane.memory);
  }

  Encoder& encoder_;
  FrameSpec frame_;
  ToneOptions tone_;
  ScratchFrames scratch_;
  BufferListBuilder buffers_;
  std::vector<kernels::LayerPiece> pieces_;
};

}  // namespace

std::vector<ShownLayer> whatShows(std::span<const Layer> layers, const FrameSpec& frame) {
  const auto width = static_cast<std::ptrdiff_t>(frame.width);
  const auto height = static_cast<std::ptrdiff_t>(frame.height);
  std::vector<ShownLayer> shown;
  const auto show = [&](const Layer& layer, std::ptrdiff_t x) {
    const auto [format, columns, rows, colour] = layer.frame.spec();
    if (x >= width || layer.y >= height || x <= -std::ptrdiff_t(columns) || layer.y <= -std::ptrdiff_t(rows)) {
      return;
    }
    const auto [left, top] = std::pair(static_cast<int>(x), static_cast<int>(layer.y));
    shown.push_back({&layer,
                     left,
                     top,
                     {std::max(left, 0), std::max(top, 0), std::min(left + int(columns), int(width)),
                      std::min(top + int(rows), int(height))}});
  };
  for (const Layer& layer : isEmpty(frame) ? layers.first(0) : layers) {
    if (isEmpty(layer.frame.spec()) || layer.opacity == 0) {
      continue;
    }
    const std::ptrdiff_t x = layer.wrapsInX ? (layer.x % width + width) % width : layer.x;
    show(layer, x);
    if (layer.wrapsInX) {
      show(layer, x - width);
    }
  }
  return shown;
}

Status enqueueShownLayers(Encoder& encoder, const FrameRef& dst, const FrameRef& background,
                          std::span<const ShownLayer> shown, const ToneOptions& tone) {
  for (const FrameRef* under = &background; !shown.empty(); under = &dst) {
    const auto [count, bounds] = nextLaunchOf(shown);
    PieceList pieces(encoder, dst.spec, tone);
    for (const ShownLayer& one : shown.first(count)) {
      FERRY_TRY(pieces.add(one));
    }
    OverlaidFrames frames = overlaidFrames(dst, *under);
    if (frames.backdrop.copies == 0) {
      frames.backdrop.bounds = bounds;
    }
    FERRY_TRY(pieces.enqueue(frames));
    shown = shown.subspan(count);
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
