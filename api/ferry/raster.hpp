#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ferry/fill.hpp>
#include <ferry/region.hpp>

// Any list of strided copies into one buffer, as one operation. <ferry/rearrange.hpp> and <ferry/channel_layout.hpp>
// make the common lists by name.
//
// All memory lies on one device. No element may be written twice, by one region or by two, nor be both read and
// written: either is refused. So the result never depends on an order.
namespace ferry::inline FERRY_ABI {

namespace detail {

struct RasterJob {
  /// For messages and profilers. It has static storage.
  std::string_view name = "raster";
  Operand dst{};
  std::vector<Source> sources{};
  /// What regions count in.
  std::size_t elementBytes = 1;
  Regions regions{};
  /// Empty leaves alone what no region covers.
  std::vector<std::byte> fill{};
  /// What messages call a region.
  std::string_view regionNoun = "region";
  /// Why the job could not be made.
  Status failure{};
};

class PlannedRaster;
using RasterPlanRef = std::shared_ptr<const PlannedRaster>;

FERRY_API Status runRaster(const RasterJob& job, Stream stream);
FERRY_API PotentialValue<RasterPlanRef> planRaster(const RasterJob& job);

}  // namespace detail

/// A raster that is checked, planned and on the device. Running it allocates nothing there, uploads nothing and does
/// not wait. Copies share the plan; it may run on several streams at once, and be dropped while it does.
class FERRY_API RasterPlan {
 public:
  /// On the memory that it was made for, which it does not keep alive.
  Status run(Stream stream) const;
  /// On other memory of the same sizes and pitches, on the same device. For a view, give the whole of its buffer.
  Status run(Destination dst, std::span<const Source> sources, Stream stream) const;
  Status run(Destination dst, std::initializer_list<Source> sources, Stream stream) const {
    return run(dst, std::span(sources), stream);
  }

  /// How many kernels or copies `run(stream)` queues, the fill included.
  std::size_t launchCount() const;
  /// What `run(stream)` does, a line for each step, for people to read.
  std::string describe() const;

 private:
  friend detail::Access;
  detail::RasterPlanRef ref_;
};

/// Says what to move, in elements of T, and moves nothing until it is run. Any fault is reported then.
template <typename T>
class [[nodiscard]] Raster {
 public:
  /// Also sets every element of the destination's buffer or rows that no region covers.
  Raster withFill(const T& value) const& { return Raster(*this).withFill(value); }
  Raster withFill(const T& value) && {
    const std::span<const std::byte> bytes = detail::bytesOf(value);
    ref_.fill = {bytes.begin(), bytes.end()};
    return std::move(*this);
  }

  /// Plans and queues it in one go, without waiting.
  Status run(Stream stream) const { return detail::runRaster(ref_, stream); }
  /// For running many times. It waits for the plan's own upload, and for no other work.
  PotentialValue<RasterPlan> plan() const { return detail::Access::make<RasterPlan>(detail::planRaster(ref_)); }

 private:
  friend detail::Access;
  detail::RasterJob ref_;
};

namespace detail {
template <typename T>
Raster<T> rasterOf(RasterJob job) {
  return Access::make<Raster<T>>(std::move(job));
}

FERRY_API RasterJob regionsJob(const Destination& dst, std::span<const Source> sources,
                               const std::vector<Region>& regions);
}  // namespace detail

/// Copies regions of Buffers into a Buffer. Owners pass as their handles do.
template <detail::WritableElements Memory>
auto raster(Memory&& dst, const std::vector<Source>& sources, const std::vector<Region>& regions) {
  return detail::rasterOf<detail::ElementOf<Memory>>(detail::regionsJob(dst, sources, regions));
}

}  // namespace ferry::inline FERRY_ABI
