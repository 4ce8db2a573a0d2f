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

ferry::Status checkOutputName(const std::string& path) {
  const Container container = containerOf(path);
  return container == Container::Png || container == Container::Y4m || container == Container::Encoded
             ? ferry::Status::OK()
             : inputError(path, "the output must be named .png or .y4m{}", orEncoded());
}

bool isDeep(const Rig& rig) {
  return std::ranges::any_of(rig.cameras,
                             [](const Camera& camera) { return ferry::describe(camera.spec.format).bits > 8; });
}

/// It has the first camera's light, and more than 8 bits if any camera has. Such a Y4M records no siting, and is read
/// as left-sited.
ferry::FrameSpec panoramaSpecOf(const Rig& rig, const OutputPlan& plan, std::pair<std::size_t, std::size_t> size) {
  using enum ferry::PixelFormat;
  const ferry::ColourTags& first = rig.cameras.front().spec.colour;
  const bool isWide = plan.encoding && first.primaries == ferry::ColourPrimaries::BT2020;
  const auto [eightBit, deep] = plan.isStill() ? std::pair(RGB, RGBA64) : std::pair(I420, I420P10);
  return {isDeep(rig) ? deep : eightBit,
          size.first,
          size.second,
          {.matrix = isWide ? ferry::ColourMatrix::BT2020 : ferry::ColourMatrix::BT709,
           .siting = isDeep(rig) ? ferry::ChromaSiting::Left : ferry::ChromaSiting::Centre,
           .transfer = first.transfer,
           .primaries = first.primaries}};
}

/// A still picture is read once, into every slot. Gives the cameras that are videos.
ferry::PotentialValue<std::vector<std::size_t>> loadStills(Rig& rig, const Stitcher& stitcher) {
  std::vector<std::size_t> videos;
  for (std::size_t camera = 0; camera < rig.cameras.size(); ++camera) {
    if (!rig.readers[camera].isStill()) {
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
  FERRY_TRY(checkOutputName(options.output));
  FERRY_TRY_ASSIGN(const auto size, parseSize(options.size));
  FERRY_TRY_ASSIGN(Rig rig, openRig(options.rig));
  FERRY_TRY_ASSIGN(const OutputPlan plan,
                   OutputPlan::of(options.output, isDeep(rig) ? ferry::PixelFormat::RGB48 : ferry::PixelFormat::RGB));
  const ferry::FrameSpec spec = panoramaSpecOf(rig, plan, size);
  FERRY_TRY_ASSIGN(Stitcher stitcher, Stitcher::create(rig.cameras, spec, options.settings));
  FERRY_TRY_ASSIGN(const std::vector<std::size_t> videos, loadStills(rig, stitcher));
  FERRY_TRY_ASSIGN(VideoWriter output,
                   VideoWriter::create(plan, plan.fitted(spec), outputTagsOf(rig, videos), rig.paths));

  const bool moves = !videos.empty() && !plan.isStill();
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
  std::optional<std::size_t> expected = options.frames;
  for (const std::size_t camera : videos) {
    expected = fewerOf(expected, rig.readers[camera].frameCount());
  }
  Progress progress(expected);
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
