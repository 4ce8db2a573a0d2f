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
  /// In place of the first two.
  DecodedFrame decoded;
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

ferry::Status allocate(Slot& slot, const ConvertJob& job, const Decoder* decoder) {
  if (decoder == nullptr) {
    FERRY_TRY(slot.in.alloc(job.from, "input", ferry::FrameStorage::Pinned));
    FERRY_TRY(slot.uploaded.alloc(job.from, "input"));
  }
  if (demosaicsFirst(job)) {
    FERRY_TRY(slot.demosaiced.alloc(
        ferry::FrameSpec{ferry::PixelFormat::RGB48, job.from.width, job.from.height, job.from.colour}, "demosaiced"));
  }
  FERRY_TRY(slot.converted.alloc(job.to, "output"));
  return slot.out.alloc(job.to, "output", ferry::FrameStorage::Pinned);
}

ferry::Status workOn(const Slot& slot, const ferry::ConstFrame& input, const ConvertJob& job, ferry::Stream stream) {
  if (onlyConverts(job)) {
    return ferry::convert(slot.converted, input, stream, job.conversion);
  }
  if (demosaicsFirst(job)) {
    FERRY_TRY(ferry::convert(slot.demosaiced, input, stream, job.conversion));
  }
  const ferry::ConstFrame source = demosaicsFirst(job) ? slot.demosaiced->as_const() : input;
  return job.resizing ? ferry::resize(slot.converted, source, stream, *job.resizing)
                      : ferry::orient(slot.converted, source, job.orientation, stream, job.conversion.tone);
}

/// The job was made for the first frame. One of another size is scaled to the same output, and a crop with it.
ferry::Status workOnDecoded(const Slot& slot, const VideoFacts& facts, ConvertJob job, ferry::Stream stream) {
  const ferry::ConstFrame& picture = slot.decoded.picture;
  ferry::ColourTags first = facts.stored.colour;
  first.scan = ferry::Scan::Progressive;
  ferry::ColourTags tags = picture.spec().colour == first ? job.from.colour : picture.spec().colour;
  if (picture.width() != job.from.width || picture.height() != job.from.height) {
    tags.scan = ferry::Scan::Progressive;
    if (!job.resizing) {
      job.resizing = {
          .filter = ferry::ResizeFilter::Bicubic, .orientation = job.orientation, .tone = job.conversion.tone};
    }
    ferry::ResizeOptions& options = *job.resizing;
    if (options.crop) {
      const ferry::FrameSpec before = ferry::orientedSpec(job.from, job.orientation);
      const ferry::FrameSpec now = ferry::orientedSpec(picture.spec(), job.orientation);
      const ferry::PictureMapping zoom{.scale = {static_cast<float>(now.width) / static_cast<float>(before.width),
                                                 static_cast<float>(now.height) / static_cast<float>(before.height)}};
      options.crop = zoom.boxInSource(*options.crop);
    } else if (options.fit == ferry::Fit::Stretch) {
      options.fit = slot.decoded.fit;
    }
  }
  return workOn(slot, picture.tagged(tags), job, stream);
}

/// Outside the ring, a refusal says only what is wrong.
ferry::Status check(const Slot& slot, const ConvertJob& job) {
  if (turnsMosaic(job)) {
    const ferry::PixelFormat turned = ferry::orientedSpec(job.from, job.orientation).format;
    return turned == job.to.format ? ferry::Status::OK()
                                   : inputError("--to", "the turned input is {}", ferry::describe(turned).name);
  }
  FERRY_TRY_ASSIGN(const ferry::UniqueFrame nothing,
                   ferry::uniqueFrame({job.from.format, 0, 0, job.from.colour}, "input"));
  return ferry::convert(slot.converted->crop({}), nothing, ferry::Stream::getDefault(), job.conversion);
}

using Slots = std::array<Slot, 2>;

/// Decoded frames lie elsewhere each time, so their work cannot be recorded. They come in on the default stream.
ferry::PotentialValue<ferry::FrameRing> ringFor(const Slots& slots, const ConvertJob& job, const Decoder* decoder) {
  const auto download = [&slots](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(slots[slot].out, slots[slot].converted, stream);
  };
  if (decoder != nullptr) {
    const auto work = [&slots, &job, decoder](std::size_t slot, ferry::Stream stream) {
      FERRY_TRY(stream.synchronizeOnStream(ferry::Stream::getDefault()));
      return workOnDecoded(slots[slot], decoder->facts(), job, stream);
    };
    return ferry::FrameRing::create({.slots = slots.size(), .work = work, .download = download, .record = false});
  }
  const auto upload = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(slots[slot].uploaded, slots[slot].in, stream);
  };
  const auto work = [&](std::size_t slot, ferry::Stream stream) {
    return workOn(slots[slot], slots[slot].uploaded, job, stream);
  };
  return ferry::FrameRing::create({slots.size(), upload, work, download});
}

ferry::PotentialValue<bool> readInto(Slot& slot, VideoReader& input) {
  if (input.decoder() == nullptr) {
    return input.readFrame(slot.in);
  }
  slot.decoded = {};
  FERRY_TRY_ASSIGN(std::optional<DecodedFrame> frame, input.decoder()->next(ferry::Stream::getDefault()));
  if (frame) {
    slot.decoded = std::move(*frame);
  }
  return frame.has_value();
}

}  // namespace

ferry::Status convertAll(VideoReader& input, VideoWriter& output, const ConvertJob& job) {
  Slots slots;
  for (Slot& slot : slots) {
    FERRY_TRY(allocate(slot, job, input.decoder()));
  }
  FERRY_TRY(check(slots[0], job));
  FERRY_TRY_ASSIGN(ferry::FrameRing ring, ringFor(slots, job, input.decoder()));

  Progress progress(input.frameCount());
  const auto read = [&](std::size_t slot) { return output.isFull() ? false : readInto(slots[slot], input); };
  const auto write = [&](const ferry::FinishedFrame& frame) {
    if (output.isFull()) {
      fmt::print(stderr, "ferry-convert: the output holds one picture, so only the first frame is written\n");
      return ferry::Status::OK();
    }
    progress.frameDone();
    return output.writeFrame(slots[frame.slot].out,
                             input.decoder() != nullptr ? std::optional(slots[frame.slot].decoded.time) : std::nullopt);
  };
  FERRY_TRY(ring.run(read, write));
  FERRY_TRY(output.commit());
  progress.finish();
  return ferry::Status::OK();
}

}  // namespace tools
