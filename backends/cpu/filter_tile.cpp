// Filtering on the CPU. Summing down vectorises along rows, but summing across does not, since each output has taps of
// its own. So a band of rows is summed down, transposed, summed across with a row in each lane, and transposed back.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include <ferry/backend/instruction_sets.hpp>

#include "resampling_tile.hpp"

namespace ferry::inline FERRY_ABI::kernels {
namespace {

constexpr int kBandRows = 16;
/// The source is read in strips that stay in the cache, and summed down in blocks that stay in registers.
constexpr int kStripColumns = MaxPixels;
constexpr int kStripRows = 48;
constexpr int kBlockColumns = 64;

/// The weights of some output samples along an axis, for the source samples inside the frame.
class AxisWeights {
 public:
  struct Taps {
    int first, count;
    std::size_t start;
    Normalisation normalisation;
  };

  void clear() {
    taps_.clear();
    weights_.clear();
  }

  void add(const Axis& axis, const Profile& profile, int index) {
    const Footprint footprint = footprintOf(axis, profile, nearestInPicture(axis, index));
    const int first = clamp(footprint.first, 0, axis.size);
    const int count = max(min(footprint.last, axis.size - 1) + 1 - first, 0);
    const std::size_t start = weights_.size();
    // In whole vectors. Those past the last are zero or not looked at.
    const int rounded = (count + 7) & ~7;
    weights_.resize(start + std::size_t(rounded));
    float inside = 0;
    float outside = 0;
    backend::runAtBest([&, weights = weights_.data() + start]() __attribute__((always_inline)) {
      weighSamples(weights, rounded, profile, footprint, first);
      for (int tap = 0; tap < count; ++tap) {
        inside += weights[tap];
      }
      outside = weightOutside(axis, profile, footprint);
    });
    taps_.push_back({first, count, start, normalisationOf(inside, outside, shareInPicture(axis, index))});
    begin_ = taps_.size() == 1 ? first : begin_;
    end_ = taps_.size() == 1 || count > 0 ? first + count : end_;
  }

  const Taps& operator[](int index) const { return taps_[std::size_t(index)]; }
  const float* weightsOf(const Taps& taps) const { return weights_.data() + taps.start; }
  /// The source samples that any of them has.
  int begin() const { return begin_; }
  int end() const { return end_; }

 private:
  std::vector<Taps> taps_;
  std::vector<float> weights_;
  int begin_ = 0;
  int end_ = 0;
};

using Eight = float __attribute__((vector_size(32), aligned(4)));

/// Eight rows of eight floats.
FERRY_INLINE void transposeEight(float* to, long toPitch, const float* from, long fromPitch) {
  Eight rows[8];
  Eight pairs[8];
  FERRY_UNROLL
  for (int row = 0; row < 8; ++row) {
    std::memcpy(&rows[row], from + row * fromPitch, sizeof(Eight));
  }
  FERRY_UNROLL
  for (int row = 0; row < 8; row += 2) {
    pairs[row] = __builtin_shufflevector(rows[row], rows[row + 1], 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[row + 1] = __builtin_shufflevector(rows[row], rows[row + 1], 2, 10, 3, 11, 6, 14, 7, 15);
  }
  FERRY_UNROLL
  for (int index = 0; index < 4; ++index) {
    const int pair = index / 2 * 4 + index % 2;
    rows[2 * index] = __builtin_shufflevector(pairs[pair], pairs[pair + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    rows[2 * index + 1] = __builtin_shufflevector(pairs[pair], pairs[pair + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
  FERRY_UNROLL
  for (int row = 0; row < 4; ++row) {
    const Eight low = __builtin_shufflevector(rows[row], rows[row + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    const Eight high = __builtin_shufflevector(rows[row], rows[row + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    std::memcpy(to + row * toPitch, &low, sizeof(Eight));
    std::memcpy(to + (row + 4) * toPitch, &high, sizeof(Eight));
  }
}

/// It rounds both sides of the source up to eights.
FERRY_INLINE void transposeFloats(float* to, long toPitch, const float* from, long fromPitch, int2 sides) {
  for (int x = 0; x < sides.x; x += 8) {
    for (int y = 0; y < sides.y; y += 8) {
      transposeEight(to + x * toPitch + y, toPitch, from + y * fromPitch + x, fromPitch);
    }
  }
}

/// Adds `count` weighted vectors, which lie `pitch` apart, to `sums`; or with `starts`, to zero. A weight of zero keeps
/// a NaN out.
template <int Width>
FERRY_INLINE void addVectors(float* sums, bool starts, const float* from, long pitch, const float* weights, int count) {
  static constexpr std::array<float, std::size_t{Width}> kZeros{};
  const float* before = starts ? kZeros.data() : sums;
  float held[std::size_t{Width}];
  FERRY_FOR_EACH_PIXEL(Width) { held[pixel] = before[pixel]; }
  for (int tap = 0; tap < count; ++tap) {
    if (const float weight = weights[tap]; std::bit_cast<uint>(weight) << 1U != 0) {
      FERRY_FOR_EACH_PIXEL(Width) { held[pixel] = fma(from[tap * pitch + pixel], weight, held[pixel]); }
    }
  }
  FERRY_FOR_EACH_PIXEL(Width) { sums[pixel] = held[pixel]; }
}

/// What a thread's tiles use in turn.
struct alignas(64) FilterMemory {
  std::array<Pixels, kStripRows> strip;
  /// A strip, summed down.
  float summed[4][kBandRows][kStripColumns];
  /// A band's sums across, with a row in each lane.
  float sums[MaxPixels][kBandRows];
  std::array<Pixels, kBandRows> band;
};

constexpr long kPixelsPitch = sizeof(Pixels) / sizeof(float);

class GridFilter {
 public:
  GridFilter(const HostTile& tile, const Grid& grid, FilterMemory& memory) : tile_(tile), grid_(grid), memory_(memory) {
    const Profile profile = profileOf(grid.axes.across, tile.pass.filter, tile.pass.ofPixels);
    for (int column = 0; column < tile.width; ++column) {
      across_.add(grid.axes.across, profile, tile.sampleAt(column));
      factors_[std::size_t(column)] = across_[column].normalisation.factor;
    }
    left_ = across_.begin() & ~1;
    columnPitch_ = long{kBandRows} * ((across_.end() - left_ + 7) & ~7);
    columns_.resize(std::size_t(columnPitch_ * std::popcount(static_cast<unsigned>(grid.components))));
  }

  /// Leaves the grid's components of those output rows in the band, and its coverage in those that have padding.
  void filter(int top, int rows) {
    const Profile profile = profileOf(grid_.axes.down, tile_.pass.filter, tile_.pass.ofPixels);
    down_.clear();
    for (int row = 0; row < rows; ++row) {
      down_.add(grid_.axes.down, profile, top + row);
    }
    for (int x = left_; x < across_.end(); x += kStripColumns) {
      sumStripDown(x, min(across_.end() - x, kStripColumns), rows);
    }
    backend::runAtBest([&]() __attribute__((always_inline)) {
      forEachComponent([&](int component, float* columns) { sumAcross(component, columns, rows); });
      for (int row = 0; row < rows; ++row) {
        if (tile_.hasPaddingIn(top + row)) {
          cover(memory_.band[std::size_t(row)], down_[row].normalisation.coverage);
        }
      }
    });
  }

 private:
  template <typename Visit>
  FERRY_INLINE void forEachComponent(const Visit& visit) {
    float* columns = columns_.data();
    for (int component = 0; component < 4; ++component) {
      if (hasComponent(grid_.components, component)) {
        visit(component, std::exchange(columns, columns + columnPitch_));
      }
    }
  }

  void sumStripDown(int x, int width, int rows) {
    int y = down_.begin();
    do {
      const int height = min(down_.end() - y, kStripRows);
      for (int row = 0; row < height; ++row) {
        readPixelRow(memory_.strip[std::size_t(row)], tile_.frame, tile_.input, grid_, x, y + row, width);
      }
      backend::runAtBest([&]() __attribute__((always_inline)) {
        forEachComponent([&](int component, float* columns) {
          addStripRows(component, y, height, width, rows);
          if (y + height == down_.end()) {
            transposeFloats(columns + long{x - left_} * kBandRows, kBandRows, memory_.summed[component][0],
                            kStripColumns, {width, kBandRows});
          }
        });
      });
      y += height;
    } while (y < down_.end());
  }

  /// The strip holds `height` source rows from `y` on.
  FERRY_INLINE void addStripRows(int component, int y, int height, int width, int rows) {
    const bool starts = y == down_.begin();
    for (int x = 0; x < width; x += kBlockColumns) {
      for (int row = 0; row < rows; ++row) {
        const AxisWeights::Taps& taps = down_[row];
        const int first = max(taps.first, y);
        const int count = min(taps.first + taps.count, y + height) - first;
        float* sums = memory_.summed[component][row] + x;
        if (count > 0) {
          addVectors<kBlockColumns>(sums, starts, memory_.strip[std::size_t(first - y)].at[component] + x, kPixelsPitch,
                                    down_.weightsOf(taps) + (first - taps.first), count);
        } else if (starts) {
          std::fill_n(sums, kBlockColumns, 0.0F);
        }
      }
    }
  }

  FERRY_INLINE void sumAcross(int component, const float* columns, int rows) {
    const int width = tile_.width;
    for (int column = 0; column < width; ++column) {
      const AxisWeights::Taps& taps = across_[column];
      const float* from = taps.count > 0 ? columns + long{taps.first - left_} * kBandRows : columns;
      addVectors<kBandRows>(memory_.sums[column], true, from, kBandRows, across_.weightsOf(taps), taps.count);
    }
    transposeFloats(memory_.band[0].at[component], kPixelsPitch, memory_.sums[0], kBandRows, {kBandRows, width});
    for (int row = 0; row < rows; ++row) {
      float* values = memory_.band[std::size_t(row)].at[component];
      const float factor = down_[row].normalisation.factor;
      FERRY_FOR_EACH_PIXEL(width) { values[pixel] *= factors_[std::size_t(pixel)] * factor; }
    }
  }

  FERRY_INLINE void cover(Pixels& pixels, float down) const {
    const int width = tile_.width;
    FERRY_FOR_EACH_PIXEL(width) { pixels.coverage[pixel] = across_[pixel].normalisation.coverage * down; }
    addVoid(&pixels, width, &tile_.input, grid_.components);
  }

  const HostTile& tile_;
  Grid grid_;
  FilterMemory& memory_;
  AxisWeights across_;
  AxisWeights down_;
  std::array<float, MaxPixels> factors_{};
  /// For each component, the source's columns from `left_` on, summed down, with a row in each lane.
  std::vector<float> columns_;
  long columnPitch_ = 0;
  int left_ = 0;
};

}  // namespace

void filterTile(const HostTile& tile) {
  // Lanes past a tile's sides are computed too, from whatever an earlier tile left, and reach no result.
  static thread_local const std::unique_ptr<FilterMemory> memory = std::make_unique<FilterMemory>();
  // The first component's grid comes last, and leaves its coverage.
  std::vector<GridFilter> grids;
  grids.reserve(2);
  for (const bool apart : {true, false}) {
    if (const Grid grid = gridOf(&tile.pass, &tile.input, apart); grid.components != 0) {
      grids.emplace_back(tile, grid, *memory);
    }
  }
  for (int top = tile.top; top < tile.top + tile.height; top += kBandRows) {
    const int rows = min(tile.top + tile.height - top, kBandRows);
    for (GridFilter& grid : grids) {
      grid.filter(top, rows);
    }
    for (int row = 0; row < rows; ++row) {
      tile.write(memory->band[std::size_t(row)], top + row);
    }
  }
}

}  // namespace ferry::inline FERRY_ABI::kernels
