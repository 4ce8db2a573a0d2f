#pragma once

#include <ferry/raster.hpp>

// What the makers of RasterJobs share. They look at no memory: a stale or bad handle is found when the job is run, and
// is reported before the job's own failure.
namespace ferry::inline FERRY_ABI::detail {

/// Calls `addRegions(RasterJob&)`, and keeps its failure for later.
template <typename AddRegions>
RasterJob withRegions(RasterJob job, const AddRegions& addRegions) {
  job.failure = addRegions(job);
  return job;
}

inline Source sourceOver(const MemoryRef& memory) { return Access::make<Buffer<const std::byte>>(memory); }

}  // namespace ferry::inline FERRY_ABI::detail
