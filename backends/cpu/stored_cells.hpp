#pragma once

#include <vector>

#include "axis_weights.hpp"

// Sums whole numbers down from where they are stored, whatever their channels. They cannot be NaN, so a weight of zero
// changes nothing, and two output rows can share the loads of all that either weighs.
namespace ferry::inline FERRY_ABI::kernels {

inline constexpr int kBandRows = 16;

/// A piece of a plane of bytes or words.
struct StoredCells {
  /// In the top row.
  const uchar* first;
  long pitch;
  int count, rows;
  int type;
  /// As in ComponentShape.
  uint mask;

  static constexpr int kLeastCount = 32;
};

/// The weights down of a band, for each pair of its rows.
class PairedWeights {
 public:
  void assign(const AxisWeights& down, int rows);

  /// Leaves each cell's sums in `columns`, with a row in each of kBandRows lanes.
  void sumDown(float* columns, const StoredCells& cells) const;

 private:
  struct Pair {
    int first, count;
    std::size_t start;
  };

  template <int Type>
  void sumBlocks(float* columns, StoredCells cells) const;

  std::vector<Pair> pairs_;
  /// The upper and the lower row's weight for each source row.
  std::vector<float2> weights_;
  /// The source rows that the next band is likely to add.
  int nextFirst_ = 0;
  int nextCount_ = 0;
};

}  // namespace ferry::inline FERRY_ABI::kernels
