// ferry-stitch: an equirectangular panorama from a rig of fisheye cameras.

#include <algorithm>
#include <limits>
#include <optional>

#include "command_line.hpp"
#include "io/progress.hpp"
#include "io/video_writer.hpp"
#include "stitch/meter.hpp"
#include "stitch/rig.hpp"

namespace tools {
namespace {

constexpr const char* kProgram = "ferry-stitch";

ferry::PotentialValue<ferry::FrameSpec> outputSpecOf(const StitchOptions& options) {
  const Container container = containerOf(options.output);
  if (container != Container::Png && container != Container::Y4m) {
    return inputError(options.output, "the output must be named .png or .y4m");
  }
  FERRY_TRY_ASSIGN(const auto size, parseSize(options.size));
  return ferry::FrameSpec{container == Container::Png ? ferry::PixelFormat::RGB : ferry::PixelFormat::I420,
                          size.first,
                          size.second,
                          {.siting = ferry::ChromaSiting::Centre}};
}

/// The output has more than 8 bits if any camera has. Such a Y4M records no siting, and is read as left-sited.
ferry::FrameSpec deepenedFor(const Rig& rig, ferry::FrameSpec spec) {
  const auto isDeep = [](const Camera& camera) { return ferry::describe(camera.spec.format).bits > 8; };
  if (std::ranges::any_of(rig.cameras, isDeep)) {
    spec.format = spec.format == ferry::PixelFormat::RGB ? ferry::PixelFormat::RGBA64 : ferry::PixelFormat::I420P10;
    spec.colour.siting = ferry::ChromaSiting::Left;
  }
  return spec;
}

/// A still picture is read once, into every slot. Gives the cameras that are videos.
ferry::PotentialValue<std::vector<std::size_t>> loadStills(Rig& rig, const Stitcher& stitcher) {
  std::vector<std::size_t> videos;
  for (std::size_t camera = 0; camera < rig.cameras.size(); ++camera) {
    if (containerOf(rig.paths[camera]) == Container::Y4m) {
      videos.push_back(camera);
      continue;
    }
    FERRY_TRY(rig.readers[camera].readFrame(stitcher.input(0, camera)));
    for (std::size_t slot = 1; slot < Stitcher::kSlots; ++slot) {
      FERRY_TRY(ferry::memcpyBlocking(stitcher.input(slot, camera), stitcher.input(0, camera)));
    }
  }
  return videos;
}

/// The first video's frame rate.
Y4mHeader outputTagsOf(const Rig& rig, const std::vector<std::size_t>& videos) {
  Y4mHeader tags{.scanTags = " Ip A1:1"};
  for (const std::size_t camera : videos) {
    const std::string& rate = rig.readers[camera].tags().frameRate;
    if (camera == videos.front()) {
      tags.frameRate = rate;
    } else if (rate != tags.frameRate) {
      fmt::print(stderr, "{}: warning: {} has the frame rate {}, and is played at {}\n", kProgram, rig.paths[camera],
                 rate, tags.frameRate);
    }
  }
  return tags;
}

ferry::Status stitchRig(const StitchOptions& options) {
  FERRY_TRY_ASSIGN(const ferry::FrameSpec eightBit, outputSpecOf(options));
  FERRY_TRY_ASSIGN(Rig rig, openRig(options.rig));
  const ferry::FrameSpec spec = deepenedFor(rig, eightBit);
  FERRY_TRY_ASSIGN(Stitcher stitcher, Stitcher::create(rig.cameras, spec, options.settings));
  FERRY_TRY_ASSIGN(const std::vector<std::size_t> videos, loadStills(rig, stitcher));
  FERRY_TRY_ASSIGN(VideoWriter output, VideoWriter::create(options.output, spec, outputTagsOf(rig, videos), rig.paths));

  const bool moves = !videos.empty() && containerOf(options.output) == Container::Y4m;
  const std::size_t wanted = options.frames.value_or(moves ? std::numeric_limits<std::size_t>::max() : 1);
  std::size_t started = 0;
  const auto read = [&](std::size_t slot) -> ferry::PotentialValue<bool> {
    bool more = started < wanted;
    for (auto camera = videos.begin(); more && camera != videos.end(); ++camera) {
      FERRY_TRY_ASSIGN(more, rig.readers[*camera].readFrame(stitcher.input(slot, *camera)));
      FERRY_TRY(more || started > 0 ? ferry::Status::OK() : inputError(rig.paths[*camera], "it has no frame"));
    }
    ++started;
    return more;
  };
  Progress progress;
  Meter meter;
  const auto write = [&](const ferry::FinishedFrame& frame) {
    progress.frameDone();
    meter.frameDone(frame);
    return output.isFull() ? ferry::Status::OK() : output.writeFrame(stitcher.output(frame.slot));
  };
  FERRY_TRY(stitcher.ring().run(read, write));
  progress.finish();
  meter.report();
  return output.commit();
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  return tools::exitCode(tools::kProgram, tools::stitchRig(tools::parseStitchOptions(argc, argv)));
} catch (const std::exception& exception) {
  return tools::exitCode(tools::kProgram, exception);
}
