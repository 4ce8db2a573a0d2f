#pragma once

#include <optional>
#include <span>

#include "transfer/raster/executor.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Checks the job's memory and regions.
PotentialValue<CheckedRegions> checkJob(const RasterJob& job);

/// The rows that the job's fill and regions write between them, if it has a fill.
std::optional<Layout2D> filledBy(const RasterJob& job);

/// The options for the job's own memory.
ScheduleOptions optionsFor(const RasterJob& job);

/// A schedule in the form that is queued: a fill, and then a plain copy or the executor's launches.
class RasterProgram {
 public:
  RasterProgram(const Schedule& schedule, std::span<const Source> sources, Binding binding);

  std::size_t launchCount() const;
  /// What `enqueue` needs in device memory. It may be empty.
  std::span<const std::byte> table() const;
  Status enqueue(Encoder& encoder, const Area& table, const RasterMemory& memory) const;

 private:
  struct PlainCopy {
    Piece piece;
    Shape shape;
  };

  bool fillsFirst_;
  std::optional<PlainCopy> copy_;
  backend::RasterExecutablePtr executable_;
};

/// Plans the job with these options, and queues it with a table in pooled memory.
Status enqueueOnce(Encoder& encoder, const RasterJob& job, Pieces pieces, const ScheduleOptions& options);

/// For Ferry's other operations. A kernel on the stream can reach the job's memory where it lies.
Status enqueueOwnRaster(Encoder& encoder, const RasterJob& job);

Status checkSameDevice(const Area& dst, int streamDevice);

}  // namespace ferry::inline FERRY_ABI::detail
