// Blending on the CPU: each source row that is needed is blended across once, and then two of those are blended down.

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include <ferry/backend/instruction_sets.hpp>

#include "resampling_tile.hpp"

namespace ferry::inline FERRY_ABI::kernels {
namespace {

/// The taps of a tile's columns, counted from source sample `left`.
struct ColumnPairs {
  int left, samples;
  int low[MaxPixels], high[MaxPixels];
  float weights[MaxPixels], coverage[MaxPixels];
};

ColumnPairs columnPairsOf(const HostTile& tile, const Axis& across) {
  ColumnPairs pairs{};
  for (int column = 0; column < tile.width; ++column) {
    const TapPair pair = tapPairAt(across, tile.pass.filter, nearestInPicture(across, tile.sampleAt(column)));
    pairs.left = column == 0 ? sampleOfTap(across, pair.low) & ~1 : pairs.left;
    pairs.low[column] = sampleOfTap(across, pair.low) - pairs.left;
    pairs.high[column] = sampleOfTap(across, pair.low + 1) - pairs.left;
    pairs.weights[column] = weightAcross(across, pair);
    pairs.coverage[column] = coverageOfPair(across, pair, tile.sampleAt(column));
  }
  pairs.samples = pairs.high[tile.width - 1] + 1;
  return pairs;
}

/// Calls `loop` with the function that blends two values.
template <typename Loop>
void withBlend(const FrameShape& shape, const Loop& loop) {
  backend::runAtBest([loop, keepsFloats = shape.keepsFloats != 0]() __attribute__((always_inline)) {
    if (keepsFloats) {
      loop([](float low, float high, float weight) { return mixFloats(low, high, weight); });
    } else {
      loop([](float low, float high, float weight) { return blendFinite(low, high, weight); });
    }
  });
}

/// Whether all that is read lies in one texel of three or four bytes, as in RGB.
bool hasWordsOfBytes(const HostTile& tile, const Grid& grid) {
  const FrameShape& shape = tile.frame.shape;
  const ComponentShape& lead = shape.components[0];
  bool together = shape.cellType == CellByte && lead.step >= 3 && tile.input.mapping != MapFirst;
  FERRY_FOR_EACH_COMPONENT(grid.components) {
    const ComponentShape& own = shape.components[component];
    together = together && tile.frame.starts[component] == tile.frame.starts[0] && own.topRow == lead.topRow &&
               own.step == lead.step && own.shiftX == 0;
  }
  return together;
}

/// Source rows that have been blended across. It keeps the last even one and the last odd one.
class BlendedRows {
 public:
  BlendedRows(const HostTile& tile, const Grid& grid, const ColumnPairs& pairs)
      : tile_(tile),
        grid_(grid),
        pairs_(pairs),
        hasWordsOfBytes_(hasWordsOfBytes(tile, grid)),
        source_(4 * std::size_t(pairs.samples)) {}

  const Pixels& at(int y) {
    const auto parity = static_cast<std::size_t>(y & 1);
    if (std::exchange(held_[parity], y) == y) {
      return rows_[parity];
    }
    if (hasWordsOfBytes_) {
      blendWords(y, rows_[parity]);
    } else {
      read(y, rows_[parity]);
      blendAcross(rows_[parity]);
    }
    return rows_[parity];
  }

 private:
  float* sourceOf(int component) { return source_.data() + long{component} * pairs_.samples; }

  void read(int y, Pixels& piece) {
    for (int done = 0; done < pairs_.samples; done += MaxPixels) {
      const int count = min(pairs_.samples - done, int{MaxPixels});
      readPixelRow(piece, tile_.frame, tile_.input, grid_, pairs_.left + done, y, count);
      FERRY_FOR_EACH_COMPONENT(grid_.components) {
        std::copy_n(piece.at[component], count, sourceOf(component) + done);
      }
    }
  }

  void blendAcross(Pixels& row) {
    for (int component = 0; component < 4; ++component) {
      if (hasComponent(grid_.components, component)) {
        withBlend(tile_.frame.shape, [from = sourceOf(component), to = row.at[component], pairs = &pairs_,
                                      count = tile_.width](const auto& blend) {
          FERRY_FOR_EACH_PIXEL(count) {
            to[pixel] = blend(from[pairs->low[pixel]], from[pairs->high[pixel]], pairs->weights[pixel]);
          }
        });
      }
    }
  }

  /// Fetches only the texels that are blended, each once for all its components.
  void blendWords(int y, Pixels& row) {
    const FrameShape& shape = tile_.frame.shape;
    const ComponentShape& lead = shape.components[0];
    const long step = lead.step;
    const uchar* const piece = tile_.frame.starts[0] + offsetInPlane(&shape, 0, 0, y) + pairs_.left * step;
    // A copy has room for the word at its last texel.
    const auto* const texels =
        static_cast<uchar*>(std::memcpy(source_.data(), piece, std::size_t(pairs_.samples * step)));
    uint lows[MaxPixels];
    uint highs[MaxPixels];
    for (int pixel = 0; pixel < tile_.width; ++pixel) {
      std::memcpy(lows + pixel, texels + pairs_.low[pixel] * step, sizeof(uint));
      std::memcpy(highs + pixel, texels + pairs_.high[pixel] * step, sizeof(uint));
    }
    FERRY_FOR_EACH_COMPONENT(grid_.components) {
      backend::runAtBest([&lows, &highs, to = row.at[component], weights = pairs_.weights, count = tile_.width,
                          shift = 8 * shape.components[component].first]() __attribute__((always_inline)) {
        const auto valueIn = [shift](uint word) {
          return static_cast<float>(static_cast<int>((word >> shift) & 0xFFU));
        };
        FERRY_FOR_EACH_PIXEL(count) {
          to[pixel] = blendFinite(valueIn(lows[pixel]), valueIn(highs[pixel]), weights[pixel]);
        }
      });
    }
  }

  const HostTile& tile_;
  const Grid& grid_;
  const ColumnPairs& pairs_;
  bool hasWordsOfBytes_;
  std::vector<float> source_;
  std::array<Pixels, 2> rows_{};
  std::array<int, 2> held_{-1, -1};
};

}  // namespace

void blendTile(const HostTile& tile) {
  Grid grid = gridOf(&tile.pass, &tile.input, tile.pass.inputs == ChromaComponents);
  grid.components = tile.pass.inputs;
  const Axis& down = grid.axes.down;
  const ColumnPairs pairs = columnPairsOf(tile, grid.axes.across);
  BlendedRows rows(tile, grid, pairs);
  Pixels pixels{};
  for (int y = tile.top; y < tile.top + tile.height; ++y) {
    const TapPair pair = tapPairAt(down, tile.pass.filter, y);
    const Pixels& upper = rows.at(sampleOfTap(down, pair.low));
    // What has no weight need not be read.
    const Pixels& lower = pair.weight == 0 ? upper : rows.at(sampleOfTap(down, pair.low + 1));
    for (int component = 0; component < 4; ++component) {
      if (hasComponent(grid.components, component)) {
        withBlend(tile.frame.shape,
                  [above = upper.at[component], below = lower.at[component], to = pixels.at[component],
                   weight = pair.weight, count = tile.width](const auto& blend) {
                    FERRY_FOR_EACH_PIXEL(count) { to[pixel] = blend(above[pixel], below[pixel], weight); }
                  });
      }
    }
    if (tile.hasPaddingIn(y)) {
      backend::runAtBest([&, count = tile.width]() __attribute__((always_inline)) {
        coverBlended(&pixels, count, &tile.input, grid.components, pairs.coverage, coverageOfPair(down, pair, y));
      });
    }
    tile.write(pixels, y);
  }
}

}  // namespace ferry::inline FERRY_ABI::kernels
