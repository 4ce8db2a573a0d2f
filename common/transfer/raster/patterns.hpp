#pragma once

#include <vector>

#include "runtime/hazard/operation.hpp"
#include "transfer/raster/executor.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// What a raster's pieces use of each memory, for the hazard checker. Empty unless hazards are checked.
class RasterPatterns {
 public:
  RasterPatterns() = default;
  RasterPatterns(const Pieces& pieces, std::size_t sources);

  void addTo(Operation& operation, const RasterMemory& memory) const;

 private:
  /// Null where nothing is used.
  PatternPtr written_;
  std::vector<PatternPtr> read_;
};

}  // namespace ferry::inline FERRY_ABI::detail
