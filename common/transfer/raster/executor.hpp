#pragma once

#include <cstddef>
#include <span>

#include "runtime/seam/native_kernels.hpp"
#include "transfer/raster/schedule.hpp"

// What the seam's raster group takes, beside a Schedule.
namespace ferry::inline FERRY_ABI::detail {

inline const Area& areaOf(const Source& source) { return Access::ref(source).area; }

/// Live, on the stream's device, and with the sizes and at least the alignments that were planned for.
struct RasterMemory {
  const Area& dst;
  std::span<const Source> sources;
  std::span<const std::byte> fill;
};

enum class Binding : bool {
  /// It may take a launch for every kMaxListedBuffers sources.
  AnySources,
  /// Only for the addresses that it was prepared with.
  TheseSources,
};

}  // namespace ferry::inline FERRY_ABI::detail
