// Layers and rectangles on the CPU. An item takes a band of the frame, in strips of two rows.

#include <algorithm>
#include <array>
#include <vector>

#include <ferry/backend/instruction_sets.hpp>

#include "base/arithmetic.hpp"
#include "picture/overlay/overlay_launches.hpp"
#include "pixel_rows.hpp"
#include "runtime/launch/enqueue.hpp"
#include "runtime/seam/native_kernels.hpp"
#include "worker.hpp"

namespace ferry::inline FERRY_ABI::kernels {
namespace {

constexpr int kOverlayBandRows = 32;
/// A layer is read from an even pixel on, which may be one before the strip.
constexpr int kStripWidth = MaxPixels - 2;

struct Overlaid {
  const FrameOut& dst;
  const FrameIn& background;
  const Backdrop& backdrop;
};

FERRY_INLINE void showRow(Pixels& picture, int count, const Pixels& overlay, int from, const Backdrop backdrop,
                          bool anyFloats) {
  showOverlay(&picture, count, &overlay, from, &backdrop, anyFloats);
}

/// The overlay of two rows. A pixel's coverage says whether anything lies over it.
class Strip {
 public:
  Strip(const Overlaid& frames, Bounds bounds)
      : frames_(frames), bounds_(bounds) {}  // NOLINT(*-member-init): see `open`.

  Bounds bounds() const { return bounds_; }

  /// Calls `lay(overlay, first of its pixels, count, x, y)` for each row of the part that lies in the strip.
  template <typename Lay>
  void cover(Bounds part, const Lay& lay) {
    const int left = max(part.left, bounds_.left);
    const int count = min(part.right, bounds_.right) - left;
    for (int y = max(part.top, bounds_.top); y < min(part.bottom, bounds_.bottom) && count > 0; ++y) {
      open();
      Pixels& overlay = rows_[std::size_t(y - bounds_.top)];
      std::fill_n(overlay.coverage + left - bounds_.left, count, 1.0F);
      lay(overlay, left - bounds_.left, count, left, y);
    }
  }

  void show() {
    if (frames_.backdrop.copies != 0) {
      cover(bounds_, [](auto&&... /*row*/) {});
    }
    const ComponentShape& chroma = frames_.dst.shape.components[1];
    const int width = bounds_.right - bounds_.left;
    const int height = opened_ ? bounds_.bottom - bounds_.top : 0;
    for (int upper = 0; upper < height; upper += 1 + chroma.shiftY) {
      const int lower = min(upper + chroma.shiftY, height - 1);
      const float* const above = rows_[std::size_t(upper)].coverage;
      const float* const below = rows_[std::size_t(lower)].coverage;
      const auto isCovered = [&](int x) {
        return above[x] + above[x | chroma.shiftX] + below[x] + below[x | chroma.shiftX] > 0;
      };
      for (int from = 0, end = 0; from < width; from = end + 1 + chroma.shiftX) {
        for (end = from; end < width && isCovered(end);) {
          end += 1 + chroma.shiftX;
        }
        if (end > from) {
          showRun(upper, lower, from, min(end, width) - from);
        }
      }
    }
  }

 private:
  void open() {
    if (!std::exchange(opened_, true)) {
      backend::runAtBest([&, count = bounds_.right - bounds_.left + 1]() __attribute__((always_inline)) {
        for (Pixels& row : rows_) {
          clearOverlay(&row, count);
        }
      });
    }
  }

  /// With one pixel more, which repeats the last.
  void mixRow(Pixels& shares, int row, int from, int count) const {
    const FrameShape& shape = frames_.dst.shape;
    readValueRow(shares, frames_.background, AllComponents, bounds_.left + from, bounds_.top + row, count);
    backend::runAtBest([&]() __attribute__((always_inline)) {
      showRow(shares, count, rows_[std::size_t(row)], from, frames_.backdrop, shape.keepsFloats != 0);
    });
    FERRY_FOR_EACH_COMPONENT(AllComponents) { shares.at[component][count] = shares.at[component][count - 1]; }
  }

  void store(Pixels& shares, int components, int x, int y, int count) const {
    const bool keepsFloats = frames_.dst.shape.keepsFloats != 0;
    backend::runAtBest(
        [&shares, components, count, keepsFloats, blacks = frames_.backdrop.black]() __attribute__((always_inline)) {
          FERRY_FOR_EACH_COMPONENT(components) {
            FERRY_FOR_EACH_PIXEL(count) {
              shares.at[component][pixel] =
                  shareOfMixed(shares.at[component][pixel], elementOf(blacks, component), keepsFloats);
            }
          }
        });
    storeShareRow(frames_.dst, components, shares, x, y, count);
  }

  /// The two rows share their chroma, or are one.
  void showRun(int upper, int lower, int from, int count) const {
    const FrameShape& shape = frames_.dst.shape;
    const ComponentShape& chroma = shape.components[1];
    const int x = bounds_.left + from;
    const int ofPixels = ((1 << shape.componentCount) - 1) & (chroma.shiftX != 0 ? ~ChromaComponents : ~0);
    const int padded = x + count == shape.width ? shape.paddedWidth - x : count;
    std::array<Pixels, 2> shares;  // NOLINT(*-member-init): each is filled before it is read.
    for (int row = upper; row <= lower; ++row) {
      mixRow(shares[std::size_t(row - upper)], row, from, count);
      store(shares[std::size_t(row - upper)], ofPixels, x, bounds_.top + row, padded);
    }
    if (chroma.shiftX == 0) {
      return;
    }
    const int samples = (count + 1) / 2;
    Pixels means;
    backend::runAtBest([&, samples, second = std::size_t(lower - upper),
                        blacks = frames_.backdrop.black]() __attribute__((always_inline)) {
      FERRY_FOR_EACH_COMPONENT(ChromaComponents) {
        FERRY_FOR_EACH_PIXEL(samples) {
          means.at[component][pixel] =
              shareOfMixedChroma(shares[0].at[component] + 2 * pixel, shares[second].at[component] + 2 * pixel,
                                 elementOf(blacks, component));
        }
      }
    });
    storeShareRow(frames_.dst, ChromaComponents, means, x / 2, (bounds_.top + upper) >> chroma.shiftY, samples);
  }

  const Overlaid& frames_;
  Bounds bounds_;
  bool opened_ = false;
  std::array<Pixels, 2> rows_;
};

/// Whole chroma samples around what the launch covers.
Bounds evenBoundsOf(const Backdrop& backdrop, const FrameShape& shape) {
  const auto [left, top, right, bottom] = backdrop.bounds;
  return {left & -2, top & -2, min(detail::roundUp(right, 2), shape.width),
          min(detail::roundUp(bottom, 2), shape.height)};
}

Bounds bandOf(const Overlaid& frames, int index) {
  Bounds band = evenBoundsOf(frames.backdrop, frames.dst.shape);
  band.top += index * kOverlayBandRows;
  band.bottom = min(band.top + kOverlayBandRows, band.bottom);
  return band;
}

/// Calls `gather(Strip&)` for each strip of the band, and shows it.
template <typename Gather>
void forEachStrip(const Overlaid& frames, Bounds band, const Gather& gather) {
  for (int top = band.top; top < band.bottom; top += 2) {
    for (int left = band.left; left < band.right; left += kStripWidth) {
      Strip strip(frames, {left, top, min(left + kStripWidth, band.right), min(top + 2, band.bottom)});
      gather(strip);
      strip.show();
    }
  }
}

FERRY_INLINE void layRow(Pixels& overlay, int to, Pixels& values, int from, int count, const LayerPiece piece,
                         const uchar* mask, bool anyFloats) {
  if (piece.hasMask != 0) {
    FERRY_FOR_EACH_PIXEL(count) { values.coverage[from + pixel] = maskedOpacity(piece.opacity, mask[pixel]); }
  } else {
    FERRY_FOR_EACH_PIXEL(count) { values.coverage[from + pixel] = piece.opacity; }
  }
  if (anyFloats) {
    layValues(&overlay, to, &values, from, count, &piece, {false, true});
  } else {
    layValues(&overlay, to, &values, from, count, &piece, {false, false});
  }
}

__attribute__((noinline)) void blendBand(const Overlaid& frames, int index, std::span<const LayerPiece> pieces,
                                         Buffers buffers) {
  forEachStrip(frames, bandOf(frames, index), [&](Strip& strip) {
    for (const LayerPiece& piece : pieces) {
      strip.cover(piece.bounds, [&](Pixels& overlay, int to, int count, int x, int y) {
        FERRY_LOOK_UP_PIECE(piece, buffers)
        const int from = (x - piece.x) & 1;
        Pixels values;
        readValueRow(values, frame, AllComponents, x - piece.x - from, y - piece.y, count + from);
        const uchar* const ofRow = piece.hasMask != 0 ? mask + (y - piece.y) * piece.maskPitch + (x - piece.x) : mask;
        backend::runAtBest([&]() __attribute__((always_inline)) {
          layRow(overlay, to, values, from, count, piece, ofRow, frames.dst.shape.keepsFloats != 0);
        });
      });
    }
  });
}

FERRY_INLINE void blendOnHost(Item item, int count, FrameOut dst, FrameIn background, Backdrop backdrop,
                              LayerPiece onePiece, const LayerPiece* pieces, Buffers buffers) {
  if (item.x == 0) {
    blendBand({dst, background, backdrop}, item.y, {count == 1 ? &onePiece : pieces, std::size_t(count)}, buffers);
  }
}

void coverWithStroke(Strip& strip, const Stroke& stroke, float4 colour) {
  const auto lay = [&](Pixels& overlay, int to, int count, int /*x*/, int /*y*/) {
    backend::runAtBest([&overlay, to, count, colour]() __attribute__((always_inline)) {
      FERRY_FOR_EACH_PIXEL(count) { layColour(&overlay, to + pixel, colour, colour.w, {false, false}); }
    });
  };
  const auto& [outer, hole] = stroke;
  if (hole.left >= hole.right || hole.top >= hole.bottom) {
    strip.cover(outer, lay);
    return;
  }
  for (const Bounds side :
       {Bounds{outer.left, outer.top, outer.right, hole.top}, Bounds{outer.left, hole.top, hole.left, hole.bottom},
        Bounds{hole.right, hole.top, outer.right, hole.bottom},
        Bounds{outer.left, hole.bottom, outer.right, outer.bottom}}) {
    strip.cover(side, lay);
  }
}

__attribute__((noinline)) void drawBand(const Overlaid& frames, int index, const Drawing& drawing, const float* numbers,
                                        int count) {
  const Bounds band = bandOf(frames, index);
  std::vector<std::pair<Stroke, float4>> strokes;
  for (int box = 0; box < count; ++box) {
    if (const Stroke stroke = strokeAt(&drawing, numbers, box); strokeMeets(stroke, band)) {
      strokes.emplace_back(stroke, colourOfStroke(&drawing, numbers, box));
    }
  }
  forEachStrip(frames, band, [&](Strip& strip) {
    for (const auto& [stroke, colour] : strokes) {
      if (strokeMeets(stroke, strip.bounds())) {
        coverWithStroke(strip, stroke, colour);
      }
    }
  });
}

FERRY_INLINE void drawOnHost(Item item, FrameOut dst, FrameIn background, Backdrop backdrop, Drawing drawing,
                             const float* numbers, const int* count) {
  if (item.x == 0) {
    drawBand({dst, background, backdrop}, item.y, drawing, numbers, countOfBoxes(drawing.boxes, count));
  }
}

Range bandsOf(const detail::OverlaidFrames& frames) {
  const Bounds bounds = evenBoundsOf(frames.backdrop, frames.dst.shape);
  return backend::tasksOf(detail::divideRoundingUp(bounds.bottom - bounds.top, kOverlayBandRows));
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::kernels

namespace ferry::inline FERRY_ABI::backend {

Status enqueueLayers(detail::Encoder& encoder, const detail::LayersLaunch& launch) {
  const detail::OverlaidFrames& frames = launch.frames;
  return detail::enqueue<kernels::blendOnHost>(encoder, kernels::bandsOf(frames),
                                               static_cast<int>(launch.pieces.size()), frames.dst, frames.background,
                                               frames.backdrop, launch.pieces.front(), launch.table, launch.buffers);
}

Status enqueueRectangles(detail::Encoder& encoder, const detail::RectanglesLaunch& launch) {
  const detail::OverlaidFrames& frames = launch.frames;
  return detail::enqueue<kernels::drawOnHost>(encoder, kernels::bandsOf(frames), frames.dst, frames.background,
                                              frames.backdrop, launch.drawing, launch.numbers, launch.count);
}

}  // namespace ferry::inline FERRY_ABI::backend
