#include "convert/pipeline.hpp"

#include <array>

#include <ferry/ferry.hpp>

#include "io/errors.hpp"
#include "io/progress.hpp"

namespace tools {
namespace {

/// One frame on its way.
struct Slot {
  ferry::UniqueFrame in, uploaded, demosaiced, converted, out;
};

bool onlyConverts(const ConvertJob& job) { return !job.resizing && job.orientation == ferry::Orientation::Upright; }

bool turnsMosaic(const ConvertJob& job) {
  const ferry::BayerOptions& bayer = job.conversion.bayer;
  return !onlyConverts(job) && !job.resizing && ferry::describe(job.to.format).model == ferry::ColourModel::Bayer &&
         bayer.blackLevel == 0 && bayer.whiteBalance == ferry::WhiteBalance{};
}

/// Resizing or turning alone demosaics bilinearly, and corrects nothing.
bool demosaicsFirst(const ConvertJob& job) {
  return !onlyConverts(job) && !turnsMosaic(job) && ferry::describe(job.from.format).model == ferry::ColourModel::Bayer;
}

ferry::Status allocate(Slot& slot, const ConvertJob& job) {
  FERRY_TRY(slot.in.alloc(job.from, "input", ferry::FrameStorage::Pinned));
  FERRY_TRY(slot.uploaded.alloc(job.from, "input"));
  if (demosaicsFirst(job)) {
    FERRY_TRY(slot.demosaiced.alloc(
        ferry::FrameSpec{ferry::PixelFormat::RGB48, job.from.width, job.from.height, job.from.colour}, "demosaiced"));
  }
  FERRY_TRY(slot.converted.alloc(job.to, "output"));
  return slot.out.alloc(job.to, "output", ferry::FrameStorage::Pinned);
}

ferry::Status workOn(const Slot& slot, const ConvertJob& job, ferry::Stream stream) {
  if (onlyConverts(job)) {
    return ferry::convert(slot.converted, slot.uploaded, stream, job.conversion);
  }
  if (demosaicsFirst(job)) {
    FERRY_TRY(ferry::convert(slot.demosaiced, slot.uploaded, stream, job.conversion));
  }
  const ferry::UniqueFrame& source = demosaicsFirst(job) ? slot.demosaiced : slot.uploaded;
  return job.resizing ? ferry::resize(slot.converted, source, stream, *job.resizing)
                      : ferry::orient(slot.converted, source, job.orientation, stream, job.conversion.tone);
}

/// Outside the ring, a refusal says only what is wrong.
ferry::Status check(const Slot& slot, const ConvertJob& job) {
  if (turnsMosaic(job)) {
    const ferry::PixelFormat turned = ferry::orientedSpec(job.from, job.orientation).format;
    return turned == job.to.format ? ferry::Status::OK()
                                   : inputError("--to", "the turned input is {}", ferry::describe(turned).name);
  }
  return ferry::convert(slot.converted->crop({}), slot.uploaded->crop({}), ferry::Stream::getDefault(), job.conversion);
}

}  // namespace

ferry::Status convertAll(VideoReader& input, VideoWriter& output, const ConvertJob& job) {
  std::array<Slot, 2> slots;
  for (Slot& slot : slots) {
    FERRY_TRY(allocate(slot, job));
  }
  FERRY_TRY(check(slots[0], job));
  const auto upload = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(slots[slot].uploaded, slots[slot].in, stream);
  };
  const auto work = [&](std::size_t slot, ferry::Stream stream) { return workOn(slots[slot], job, stream); };
  const auto download = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(slots[slot].out, slots[slot].converted, stream);
  };
  FERRY_TRY_ASSIGN(ferry::FrameRing ring, ferry::FrameRing::create({slots.size(), upload, work, download}));

  Progress progress;
  const auto read = [&](std::size_t slot) { return output.isFull() ? false : input.readFrame(slots[slot].in); };
  const auto write = [&](const ferry::FinishedFrame& frame) {
    if (output.isFull()) {
      fmt::print(stderr, "ferry-convert: a PNG holds one picture, so only the first frame is written\n");
      return ferry::Status::OK();
    }
    progress.frameDone();
    return output.writeFrame(slots[frame.slot].out);
  };
  FERRY_TRY(ring.run(read, write));
  FERRY_TRY(output.commit());
  progress.finish();
  return ferry::Status::OK();
}

}  // namespace tools
