#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/layout/area.hpp"
#include "base/layout/footprint.hpp"

namespace ferry::inline FERRY_ABI::detail {

enum class UseMode : bool { Reads, Writes };

/// The bytes of one memory that a raster uses. If they are written, no two places share one.
struct Pattern {
  struct Place {
    std::size_t footprint = 0;
    /// From the start of the memory.
    ByteOffset offset = 0;

    bool operator==(const Place&) const = default;
  };

  std::vector<Footprint> footprints{};
  std::vector<Place> places{};

  bool operator==(const Pattern&) const = default;
};

using PatternPtr = std::shared_ptr<const Pattern>;

/// Bytes that an operation reads or writes. The area is not empty.
struct MemoryUse {
  Area area{};
  UseMode mode = UseMode::Reads;
  /// Without one, all of the area's rows.
  PatternPtr pattern{};
  /// In a replay, the name of the recorded operation.
  std::string step{};
};

/// Whether one writes a byte that the other uses. False once the effort has run out, which only patterns spend.
bool conflict(const MemoryUse& a, const MemoryUse& b, Effort& effort);

/// Whether all that conflicts with `earlier` is sure to conflict with `later`.
bool subsumes(const MemoryUse& later, const MemoryUse& earlier);

}  // namespace ferry::inline FERRY_ABI::detail
