#include "transfer/raster/program.hpp"

#include "runtime/submit/submission.hpp"
#include "transfer/copy/table.hpp"
#include "transfer/fill/route_fill.hpp"
#include "transfer/raster/patterns.hpp"
#include "transfer/raster/raster_memory.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Area rowsAt(Area area, ByteOffset offset, const Shape& shape, ByteOffset Axis::* stride) {
  const Axis rows = shape.axes.empty() ? Axis{1, shape.cellBytes, shape.cellBytes} : shape.axes[0];
  area.memory.address.offset += static_cast<std::size_t>(offset);
  return withLayout(area, {static_cast<std::size_t>(shape.cellBytes), static_cast<std::size_t>(rows.size),
                           static_cast<std::size_t>(rows.*stride)});
}

PotentialValue<CheckedRegions> checkRegionsOf(const RasterJob& job) {
  FERRY_TRY(job.failure);
  std::vector<std::size_t> sourceBytes;
  sourceBytes.reserve(job.sources.size());
  for (const Source& source : job.sources) {
    sourceBytes.push_back(spanBytes(areaOf(source).layout));
  }
  FERRY_TRY_ASSIGN(CheckedRegions checked, checkRegions({job.elementBytes, spanBytes(job.dst.area.layout), sourceBytes,
                                                         job.regions, job.regionNoun}));
  FERRY_TRY(checkAliasing(checked, aliasingOf(job.dst.area, job.sources), filledBy(job)));
  return checked;
}

Status planAndEnqueue(Submission& submission, const RasterJob& job) {
  FERRY_TRY_ASSIGN(CheckedRegions checked, checkJob(job));
  FERRY_TRY(checkSameDevice(job.dst.area, submission.device()));
  Pieces pieces = fuse(std::move(checked.pieces));
  RasterPatterns(pieces, job.sources.size()).addTo(submission.operation(), {job.dst.area, job.sources, job.fill});
  return submission.run(
      [&](Encoder& encoder) { return enqueueOnce(encoder, job, std::move(pieces), optionsFor(job)); });
}

}  // namespace

PotentialValue<CheckedRegions> checkJob(const RasterJob& job) {
  FERRY_TRY(checkRasterMemory(job.dst.area, job.sources));
  return checkRegionsOf(job);
}

std::optional<Layout2D> filledBy(const RasterJob& job) {
  return job.fill.empty() ? std::nullopt : std::optional(job.dst.area.layout);
}

ScheduleOptions optionsFor(const RasterJob& job) {
  const Area& dst = job.dst.area;
  ScheduleOptions options{.alignments = {alignmentOf(dst)},
                          .dstBytes = static_cast<ByteOffset>(payloadBytes(dst.layout)),
                          .fillBytes = std::ssize(job.fill),
                          .mayPad = backend::rasterPads() && isContiguous(dst)};
  for (const Source& source : job.sources) {
    options.alignments.sources.push_back(alignmentOf(areaOf(source)));
  }
  return options;
}

RasterProgram::RasterProgram(const Schedule& schedule, std::span<const Source> sources, Binding binding)
    : fillsFirst_(schedule.fillsFirst) {
  if (schedule.steps.empty()) {
    return;
  }
  if (const Step& step = schedule.steps[0]; step.technique.method <= Method::PitchedCopy) {
    copy_ = {step.pieces[0], schedule.shapes[step.pieces[0].shape]};
  } else {
    executable_ = backend::prepareRaster(schedule, sources, binding);
  }
}

std::size_t RasterProgram::launchCount() const {
  return (fillsFirst_ ? 1U : 0U) + (copy_ ? 1U : 0U) + (executable_ ? backend::launchesOf(*executable_) : 0);
}

std::span<const std::byte> RasterProgram::table() const {
  return executable_ ? backend::tableOf(*executable_) : std::span<const std::byte>{};
}

Status RasterProgram::enqueue(Encoder& encoder, const Area& table, const RasterMemory& memory) const {
  FERRY_TRY(encoder.noteUse(memory.dst.memory));
  for (const Source& source : memory.sources) {
    FERRY_TRY(encoder.noteUse(areaOf(source).memory));
  }
  if (fillsFirst_) {
    FERRY_TRY(enqueueFill(encoder, memory.dst, memory.fill));
  }
  if (copy_) {
    const auto& [piece, shape] = *copy_;
    return enqueueTransfer(encoder,
                           {rowsAt(memory.dst, piece.dstOffset, shape, &Axis::dstStride),
                            rowsAt(areaOf(memory.sources[piece.source]), piece.srcOffset, shape, &Axis::srcStride)});
  }
  return executable_ ? backend::enqueueRaster(encoder, executable_, table, memory) : Status::OK();
}

Status enqueueOnce(Encoder& encoder, const RasterJob& job, Pieces pieces, const ScheduleOptions& options) {
  const RasterProgram program(schedule(std::move(pieces), options), job.sources, Binding::TheseSources);
  const auto enqueue = [&](const Area& table) {
    return program.enqueue(encoder, table, {job.dst.area, job.sources, job.fill});
  };
  return program.table().empty() ? enqueue(Area{}) : withTable(encoder, program.table(), enqueue);
}

Status enqueueOwnRaster(Encoder& encoder, const RasterJob& job) {
  FERRY_TRY_ASSIGN(CheckedRegions checked, checkRegionsOf(job));
  return enqueueOnce(encoder, job, fuse(std::move(checked.pieces)), optionsFor(job));
}

Status checkSameDevice(const Area& dst, int streamDevice) {
  if (dst.memory.device != streamDevice) {
    return invalid("the destination {} is on device {}, and the stream on device {}", nameOf(dst.memory),
                   dst.memory.device, streamDevice);
  }
  return Status::OK();
}

Status runRaster(const RasterJob& job, Stream stream) {
  return Submission::async(job.name, stream).perform(planAndEnqueue, job);
}

}  // namespace ferry::inline FERRY_ABI::detail
