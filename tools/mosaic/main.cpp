// ferry-mosaic: a multi-camera video wall.

#include <functional>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "io/errors.hpp"
#include "io/progress.hpp"
#include "io/video_writer.hpp"
#include "mosaic/feeds.hpp"
#include "mosaic/wall.hpp"

namespace tools {
namespace {

/// False once any input has ended.
ferry::PotentialValue<bool> readFrame(std::vector<Feed>& feeds, const Wall& wall, std::size_t slot) {
  ferry::Status damage;
  for (std::size_t camera = 0; camera < feeds.size(); ++camera) {
    const ferry::PotentialValue<bool> read = feeds[camera].readFrame(wall.input(slot, camera));
    if (read.ok() && !read.value()) {
      return false;  // what the others have from here on is never used
    }
    damage = damage.ok() ? read.status() : damage;
  }
  FERRY_TRY(damage);
  return true;
}

template <typename Output>
ferry::Status tileAll(std::vector<Feed>& feeds, Wall& wall, Output& output,
                      const std::function<ferry::Status(std::span<const std::byte>)>& writeFrame) {
  std::optional<std::size_t> frames;
  for (const Feed& feed : feeds) {
    frames = fewerOf(frames, feed.frameCount());
  }
  Progress progress(frames);
  const auto write = [&](const ferry::FinishedFrame& frame) {
    progress.frameDone();
    return writeFrame(wall.output(frame.slot));
  };
  FERRY_TRY(wall.ring().run([&](std::size_t slot) { return readFrame(feeds, wall, slot); }, write));
  FERRY_TRY(output.commit());
  progress.finish();
  return ferry::Status::OK();
}

ferry::Status encodeMosaic(const MosaicOptions& options, std::vector<Feed>& feeds, Wall& wall) {
  FERRY_TRY(feeds.front().spec());
  ferry::FrameSpec spec = feeds.front().spec().value();
  spec.width = wall.header().width;
  spec.height = wall.header().height;
  FERRY_TRY_ASSIGN(const OutputPlan plan, OutputPlan::of(options.output, spec.format));
  FERRY_TRY_ASSIGN(VideoWriter output, VideoWriter::create(plan, plan.fitted(spec), wall.header(), options.inputs));
  return tileAll(feeds, wall, output, [&](std::span<const std::byte> bytes) {
    FERRY_TRY_ASSIGN(const ferry::ConstFrame frame, ferry::ConstFrame::wrap(spec, bytes));
    return output.isFull() ? ferry::Status::OK() : output.writeFrame(frame);
  });
}

ferry::Status makeMosaic(const MosaicOptions& options) {
  FERRY_TRY(checkY4mName(options.output));
  FERRY_TRY_ASSIGN(std::vector<Feed> feeds, Feed::openAll(options.inputs));
  FERRY_TRY_ASSIGN(Wall wall, Wall::create(feeds.front().header(), feeds.size(), options.columns));
  if (containerOf(options.output) == Container::Encoded) {
    return encodeMosaic(options, feeds, wall);
  }
  FERRY_TRY_ASSIGN(OutputFile output, OutputFile::create(options.output, options.inputs));
  FERRY_TRY(writeY4mHeader(output, wall.header()));
  return tileAll(feeds, wall, output, [&](std::span<const std::byte> bytes) { return writeY4mFrame(output, bytes); });
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  return tools::exitCode(tools::kMosaicProgram, tools::makeMosaic(tools::parseMosaicOptions(argc, argv)));
} catch (const std::exception& exception) {
  return tools::exitCode(tools::kMosaicProgram, exception);
}
