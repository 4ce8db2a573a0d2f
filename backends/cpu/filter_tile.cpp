// Filtering on the CPU. Summing down vectorises along rows, but summing across does not, since each output has taps of
// its own. So a band of rows is summed down, transposed, summed across with a row in each lane, and transposed back.

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <vector>

#include <ferry/backend/instruction_sets.hpp>

#include "eights.hpp"
#include "resampling_tile.hpp"
#include "stored_cells.hpp"

namespace ferry::inline FERRY_ABI::kernels {
namespace {

/// A source that is not summed where it is stored is read in strips that stay in the cache, and summed down in blocks
/// that stay in registers.
constexpr int kStripColumns = MaxPixels;
constexpr int kStripRows = 48;
constexpr int kBlockColumns = 64;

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

/// One line of the cache.
struct alignas(64) BandColumn {
  float lanes[kBandRows];
};

class GridFilter {
 public:
  GridFilter(const HostTile& tile, const Grid& grid, FilterMemory& memory) : tile_(tile), grid_(grid), memory_(memory) {
    const Profile profile = profileOf(grid.axes.across, tile.pass.filter, tile.pass.ofPixels);
    for (int column = 0; column < tile.width; ++column) {
      across_.add(grid.axes.across, profile, tile.sampleAt(column));
    }
    left_ = across_.begin() & ~1;
    const FrameShape& shape = tile.frame.shape;
    const bool asStored = tile.input.mapping != MapFirst && shape.interlaced == 0 &&
                          (shape.cellType == CellByte || shape.cellType == CellWord) &&
                          across_.end() - left_ >= StoredCells::kLeastCount;
    long floats = 0;
    FERRY_FOR_EACH_COMPONENT(grid.components) {
      floats += asStored ? placeAsStored(component, floats) : placeAlone(component, floats);
    }
    // A tile that is all padding has none, but still takes their address.
    columns_.resize(std::size_t(std::max(floats / kBandRows, 1L)));
  }

  /// Leaves the grid's components of those output rows in the band, and its coverage in those that have padding.
  void filter(int top, int rows) {
    const Profile profile = profileOf(grid_.axes.down, tile_.pass.filter, tile_.pass.ofPixels);
    down_.clear();
    for (int row = 0; row < rows; ++row) {
      down_.add(grid_.axes.down, profile, top + row);
      factorsDown_[std::size_t(row)] = down_[row].normalisation.factor;
    }
    if (stored_.empty()) {
      for (int x = left_; x < across_.end(); x += kStripColumns) {
        sumStripDown(x, min(across_.end() - x, kStripColumns), rows);
      }
    } else {
      paired_.assign(down_, rows);
      for (const auto& [cells, start] : stored_) {
        paired_.sumDown(columns_.data()->lanes + start, cells);
      }
    }
    backend::runAtBest([&]() __attribute__((always_inline)) {
      forEachComponent([&](int component, float* columns)
                           __attribute__((always_inline)) { sumAcross(component, columns); });
      for (int row = 0; row < rows; ++row) {
        if (tile_.hasPaddingIn(top + row)) {
          cover(memory_.band[std::size_t(row)], down_[row].normalisation.coverage);
        }
      }
    });
  }

 private:
  struct StoredPlane {
    StoredCells cells;
    /// In `columns_`.
    long start;
  };

  // These give the component a place in `columns_`, which has `used` floats so far, and return how many they add.

  long placeAlone(int component, long used) {
    places_[std::size_t(component)] = {used, kBandRows};
    return long{kBandRows} * ((across_.end() - left_ + 7) & ~7);
  }

  /// Components that share texels are summed together.
  long placeAsStored(int component, long used) {
    const FrameShape& shape = tile_.frame.shape;
    const ComponentShape& own = shape.components[component];
    const uchar* const first =
        tile_.frame.starts[component] + own.topRow + long{left_} * own.step * bytesOfCell(shape.cellType);
    const int count = (across_.end() - left_) * own.step;
    auto plane = std::ranges::find(stored_, first, [](const StoredPlane& known) { return known.cells.first; });
    const bool isNew = plane == stored_.end();
    if (isNew) {
      plane = stored_.insert(plane, {{first, own.pitch, count, grid_.axes.down.size, shape.cellType, own.mask}, used});
    }
    places_[std::size_t(component)] = {plane->start + long{own.first} * kBandRows, long{own.step} * kBandRows};
    return isNew ? long{count} * kBandRows : 0;
  }

  template <typename Visit>
  FERRY_INLINE void forEachComponent(const Visit& visit) {
    for (int component = 0; component < 4; ++component) {
      if (hasComponent(grid_.components, component)) {
        visit(component, columns_.data()->lanes + places_[std::size_t(component)].start);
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
        forEachComponent([&](int component, float* columns) __attribute__((always_inline)) {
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

  /// One column's sums depend on each other, so `Count` go side by side. They have as many taps each, and no NaN
  /// among their values.
  template <int Count>
  FERRY_INLINE void sumColumnsAcross(int first, const float* columns, long pitch) {
    const float zero = unknownZero();
    const float* values[std::size_t{Count}];
    const float* weights[std::size_t{Count}];
    float sums[std::size_t{Count}][kBandRows];
    FERRY_UNROLL
    for (int column = 0; column < Count; ++column) {
      values[column] = columns + (across_[first + column].first - left_) * pitch;
      weights[column] = across_.weightsOf(across_[first + column]);
      FERRY_FOR_EACH_LANE { sums[column][lane] = sums[column][8 + lane] = zero; }
    }
    const long taps = across_[first].count;
    for (long tap = 0; tap < taps; ++tap) {
      FERRY_UNROLL
      for (int column = 0; column < Count; ++column) {
        const float weight = weights[column][tap];
        const float* const from = values[column] + tap * pitch;
        FERRY_FOR_EACH_LANE {
          sums[column][lane] = fma(from[lane], weight, sums[column][lane]);
          sums[column][8 + lane] = fma(from[8 + lane], weight, sums[column][8 + lane]);
        }
      }
      keepStepsApart();
    }
    FERRY_UNROLL
    for (int column = 0; column < Count; ++column) {
      normalise(first + column, sums[column]);
    }
  }

  FERRY_INLINE void normalise(int column, const float* sums) {
    const float factor = across_[column].normalisation.factor;
    float* const to = memory_.sums[column];
    FERRY_FOR_EACH_LANE {
      to[lane] = sums[lane] * (factor * factorsDown_[std::size_t(lane)]);
      to[8 + lane] = sums[8 + lane] * (factor * factorsDown_[std::size_t(8 + lane)]);
    }
  }

  FERRY_INLINE void sumAcross(int component, const float* columns) {
    constexpr int kAtOnce = 4;
    const int width = tile_.width;
    const long pitch = places_[std::size_t(component)].pitch;
    for (int column = 0; column < width;) {
      const AxisWeights::Taps& taps = across_[column];
      if (!stored_.empty() && column + kAtOnce <= width && across_.haveOneCount(column, kAtOnce)) {
        sumColumnsAcross<kAtOnce>(column, columns, pitch);
        column += kAtOnce;
      } else {
        const float* from = taps.count > 0 ? columns + (taps.first - left_) * pitch : columns;
        addVectors<kBandRows>(memory_.sums[column], true, from, pitch, across_.weightsOf(taps), taps.count);
        normalise(column, memory_.sums[column]);
        ++column;
      }
    }
    transposeFloats(memory_.band[0].at[component], kPixelsPitch, memory_.sums[0], kBandRows, {kBandRows, width});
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
  std::array<float, kBandRows> factorsDown_{};
  /// For each component, the source's columns from `left_` on, summed down, with a row in each lane.
  std::vector<BandColumn> columns_;
  struct Place {
    long start, pitch;
  };
  std::array<Place, 4> places_{};
  /// Empty where the source goes through strips.
  std::vector<StoredPlane> stored_;
  PairedWeights paired_;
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
