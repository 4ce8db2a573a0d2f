#include "stored_cells.hpp"

#include <cstring>
#include <span>

#include <ferry/kernel/frame_samples.kernel.h>

#include "eights.hpp"

namespace ferry::inline FERRY_ABI::kernels {
namespace {

/// A block of cells is four vectors. Each takes one cell of every 32 bits, by a mask and with no shuffle, so the
/// vectors interleave, and the transposition puts that right.
constexpr int kBlockVectors = 4;

/// A byte that is masked where it lies is its value times a power of two, which changes no rounding.
template <int Type>
constexpr float scaleOfVector(int vector) {
  return Type == CellByte && vector < 3 ? 1.0F / static_cast<float>(1 << (8 * vector)) : 1.0F;
}

template <int Type>
FERRY_INLINE float valueInBlock(const uchar* block, int vector, long lane, uint mask) {
  uint word = 0;
  std::memcpy(&word, block + 4 * (Type == CellByte ? lane : vector / 2 * 8 + lane), sizeof(word));
  if constexpr (Type == CellByte) {
    return static_cast<float>(static_cast<int>(vector < 3 ? word & 0xFFU << (8 * vector) : word >> 24U));
  } else {
    return static_cast<float>(static_cast<int>(word >> (vector % 2 * 16) & mask));
  }
}

using BlockSums = float[kBlockVectors][kBandRows][8];

/// Into `row` and the next.
template <int Type>
FERRY_INLINE void sumPairDown(BlockSums& summed, int row, const uchar* from, const StoredCells& cells,
                              std::span<const float2> weights) {
  const float zero = unknownZero();
  float sums[2 * kBlockVectors][8];
  FERRY_UNROLL
  for (auto& vector : sums) {
    FERRY_FOR_EACH_LANE { vector[lane] = zero; }
  }
  for (const float2& pair : weights) {
    const float upper = pair.x;
    const float lower = pair.y;
    FERRY_FOR_EACH_LANE {
      FERRY_UNROLL
      for (int vector = 0; vector < kBlockVectors; ++vector) {
        const float value = valueInBlock<Type>(from, vector, lane, cells.mask);
        sums[2 * vector][lane] = fma(value, upper, sums[2 * vector][lane]);
        sums[2 * vector + 1][lane] = fma(value, lower, sums[2 * vector + 1][lane]);
      }
    }
    from += cells.pitch;
    keepStepsApart();
  }
  FERRY_UNROLL
  for (int index = 0; index < 2 * kBlockVectors; ++index) {
    FERRY_FOR_EACH_LANE {
      summed[index / 2][row + index % 2][lane] = sums[index][lane] * scaleOfVector<Type>(index / 2);
    }
  }
}

}  // namespace

void PairedWeights::assign(const AxisWeights& down, int rows) {
  pairs_.clear();
  weights_.clear();
  for (int row = 0; row < rows; row += 2) {
    const AxisWeights::Taps& upper = down[row];
    const AxisWeights::Taps& lower = down[min(row + 1, rows - 1)];
    const int first = min(upper.first, lower.first);
    const int end = max(upper.first + upper.count, lower.first + lower.count);
    pairs_.push_back({first, end - first, weights_.size()});
    for (int y = first; y < end; ++y) {
      weights_.push_back({down.weightAt(upper, y), down.weightAt(lower, y)});
    }
  }
  nextFirst_ = down.end();
  nextCount_ = rows > 1 ? (down[rows - 1].first - down[0].first) * rows / (rows - 1) : 0;
}

template <int Type>
FERRY_INLINE void PairedWeights::sumBlocks(float* columns, const StoredCells cells) const {
  constexpr int kCellBytes = Type == CellByte ? 1 : 2;
  constexpr int kInterleaved = 4 / kCellBytes;
  alignas(64) BlockSums summed = {};
  const int endOfNext = min(nextFirst_ + nextCount_, cells.rows);
  const int nextAtOnce = nextCount_ * kCellBytes / kBandRows + 1;
  int next = nextFirst_;
  for (int wanted = 0; wanted < cells.count; wanted += StoredCells::kLeastCount) {
    const int x = min(wanted, cells.count - StoredCells::kLeastCount);
    const uchar* const block = cells.first + x * kCellBytes;
    next = wanted * kCellBytes % 64 == 0 ? nextFirst_ : next;
    for (int row = 0; const Pair& pair : pairs_) {
      // Memory is read down columns, which a processor's own prefetching does not follow.
      for (const int end = min(next + nextAtOnce, endOfNext); next < end; ++next) {
        __builtin_prefetch(block + next * cells.pitch, 0, 2);
      }
      sumPairDown<Type>(summed, row, block + pair.first * cells.pitch, cells,
                        {weights_.data() + pair.start, std::size_t(pair.count)});
      row += 2;
    }
    for (int vector = 0; vector < kBlockVectors; ++vector) {
      const long firstCell = x + vector / kInterleaved * 8 * kInterleaved + vector % kInterleaved;
      transposeFloats(columns + firstCell * kBandRows, kInterleaved * kBandRows, summed[vector][0], 8, {8, kBandRows});
    }
  }
}

void PairedWeights::sumDown(float* columns, const StoredCells& cells) const {
  if (cells.type == CellByte) {
    backend::runAtBest([&]() __attribute__((always_inline)) { sumBlocks<CellByte>(columns, cells); });
  } else {
    backend::runAtBest([&]() __attribute__((always_inline)) { sumBlocks<CellWord>(columns, cells); });
  }
}

}  // namespace ferry::inline FERRY_ABI::kernels
