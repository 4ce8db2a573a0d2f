#pragma once

#include <vector>

#include "support/plain_raster.hpp"
#include "support/test.hpp"

namespace ferry::test {

/// A raster apart from its memory. Sizes count elements.
struct RegionList {
  std::size_t elementBytes = 1;
  std::size_t dstElements = 0;
  std::vector<std::size_t> sourceElements{};
  std::vector<Region> regions{};
  Bytes fill{};
};

/// Nested strides for the sizes, innermost last in `order`, with random gaps and reversals if it is `loose`. Gives the
/// elements that they span too.
std::pair<Placement, std::size_t> randomPlacement(Random& random, const Extents& size, const Extents& order,
                                                  bool loose);

/// A valid list: boxes that are cut from a tensor or lie apart, with permuted, reversed, stepped and broadcast sources.
RegionList randomRegionList(Random& random);

/// Random memory for a list, between guards and at given distances from alignment.
class RasterBench {
 public:
  /// Each buffer starts up to `misalignment` bytes past an aligned address.
  RasterBench(const RegionList& list, Random& random, std::size_t misalignment);

  detail::RasterJob job() const;
  Buffer<std::uint8_t> dst() const { return dst_; }
  const std::vector<Source>& sources() const { return sources_; }
  /// Compares the destination and its guards with plain loops.
  void requireResult() const;

 private:
  const RegionList& list_;
  std::vector<UniqueBuffer<std::uint8_t>> owners_;
  Buffer<std::uint8_t> dst_;
  std::vector<Source> sources_;
  Bytes expected_;
};

}  // namespace ferry::test
