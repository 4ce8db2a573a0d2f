// ferry-tour: does a dozen things with one frame of a video, and leaves a contact sheet of the results and their times.

#include <algorithm>
#include <array>

#include "command_line.hpp"
#include "io/container.hpp"
#include "io/errors.hpp"
#include "io/video_reader.hpp"
#include "tour/lettering.hpp"
#include "tour/steps.hpp"

namespace tools {
namespace {

constexpr std::size_t kColumns = 4;
constexpr std::size_t kMarginPixels = 8;
constexpr std::size_t kCaptionPixels = 26;
constexpr std::size_t kCellWidth = kTileWidth + kMarginPixels;
constexpr std::size_t kCellHeight = kTileHeight + kCaptionPixels + kMarginPixels;

using FramePair = std::array<ferry::UniqueFrame, 2>;

/// The first frames of a video are often black, so by default it reads on a little.
ferry::PotentialValue<Footage> readFootage(const TourOptions& options, FramePair& frames) {
  constexpr std::size_t kFurthestByDefault = 100;
  FERRY_TRY_ASSIGN(VideoReader reader, VideoReader::open(options.input));
  const std::size_t middle = (std::max<std::size_t>(reader.frameCount().value_or(SIZE_MAX), 1) - 1) / 2;
  const std::size_t wanted = options.frame.value_or(std::min(middle, kFurthestByDefault));
  for (ferry::UniqueFrame& frame : frames) {
    FERRY_TRY(frame.alloc(reader.spec(), "footage", ferry::FrameStorage::Pinned));
  }
  std::size_t read = 0;
  for (bool more = true; more && read <= wanted; read += more ? 1 : 0) {
    FERRY_TRY_ASSIGN(more, reader.readFrame(frames[read % 2]));
  }
  if (read == 0 || (options.frame && read <= wanted)) {
    return inputError(options.input, "it ends before frame {}, counted from 0", read);
  }
  // The count is only an estimate, so the video may have ended before the default. Nor is the next frame needed.
  const ferry::PotentialValue<bool> hasNext = read > wanted ? reader.readFrame(frames[read % 2]) : false;
  return Footage{frames[(read - 1) % 2],
                 hasNext.ok() && hasNext.value() ? std::optional(frames[read % 2]->as_const()) : std::nullopt,
                 reader.decoder() != nullptr ? reader.decoder()->facts().tone : ferry::ToneOptions{}};
}

/// The median of a few runs on the device. The very first, which may compile a kernel, does not count.
ferry::PotentialValue<ferry::Microseconds> timeOf(const Step& step, ferry::Stream stream) {
  std::array<ferry::Microseconds, 5> times{};
  FERRY_TRY(step.work(stream));
  for (ferry::Microseconds& time : times) {
    FERRY_TRY_ASSIGN(const ferry::Event start, stream.recordEvent());
    FERRY_TRY(step.work(stream));
    FERRY_TRY_ASSIGN(const ferry::Event end, stream.recordEvent());
    FERRY_TRY(end.synchronize());
    FERRY_TRY_ASSIGN(time, end.elapsedSince(start));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::string inWords(ferry::Microseconds time) {
  return time.count() < 1000 ? fmt::format("{:.0f} us", time.count())
                             : fmt::format("{:.1f} ms", ferry::Milliseconds(time).count());
}

ferry::Status drawSheet(const ferry::Frame& sheet, const std::vector<Step>& steps, ferry::Stream stream) {
  FERRY_TRY(ferry::fillAsync(sheet, {0.12F, 0.12F, 0.14F}, stream));
  std::vector<ferry::StyledBox> captions;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const ferry::Rect tile{kMarginPixels + index % kColumns * kCellWidth,
                           kMarginPixels + index / kColumns * kCellHeight, kTileWidth, kTileHeight};
    FERRY_TRY_ASSIGN(const ferry::Microseconds time, timeOf(steps[index], stream));
    FERRY_TRY(ferry::fillAsync(sheet.crop(tile), {}, stream));
    FERRY_TRY(steps[index].show(sheet.crop(tile), stream));

    const std::string figure = inWords(time);
    fmt::print("{:32}{:>10}\n", steps[index].title, figure);
    const ferry::PointF corner{static_cast<float>(tile.x + kMarginPixels),
                               static_cast<float>(tile.y + kTileHeight) + (kCaptionPixels - kLetterHeightPixels) / 2};
    letter(captions, steps[index].title, corner, {1, 1, 1});
    letter(captions, figure,
           {corner.x + (kTileWidth - 2 * kMarginPixels) - kLetterAdvancePixels * static_cast<float>(figure.size()),
            corner.y},
           {1, 0.8F, 0.2F});
  }
  return ferry::drawRectangles(sheet, captions, stream);
}

ferry::Status tour(const TourOptions& options) {
  if (extensionOf(options.output) != ".png") {
    return inputError(options.output, "the sheet is a PNG, so name it .png");
  }
  FramePair frames;
  FERRY_TRY_ASSIGN(const Footage footage, readFootage(options, frames));
  FERRY_TRY_ASSIGN(OutputFile file, OutputFile::create(options.output, {&options.input, 1}));
  FERRY_TRY_ASSIGN(const ferry::DeviceInfo device, ferry::Device{}.info());
  FERRY_TRY_ASSIGN(const ferry::UniqueStream stream, ferry::UniqueStream::create());
  FERRY_TRY_ASSIGN(const std::vector<Step> steps, stepsFor(footage, stream));

  const ferry::FrameSpec spec{ferry::PixelFormat::RGB, kMarginPixels + kColumns * kCellWidth,
                              kMarginPixels + (steps.size() + kColumns - 1) / kColumns * kCellHeight};
  FERRY_TRY_ASSIGN(const ferry::UniqueFrame sheet, ferry::uniqueFrame(spec, "sheet"));
  fmt::print("On {}:\n", device.name);
  FERRY_TRY(drawSheet(sheet, steps, stream));

  std::vector<std::byte> pixels(spec.packedBytes());
  FERRY_TRY_ASSIGN(const ferry::Frame onHost, ferry::Frame::wrap(spec, pixels));
  FERRY_TRY(ferry::memcpyBlocking(onHost, sheet, stream));
  FERRY_TRY(writePng(file, spec, pixels));
  return file.commit();
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  return tools::exitCode("ferry-tour", tools::tour(tools::parseTourOptions(argc, argv)));
} catch (const std::exception& exception) {
  return tools::exitCode("ferry-tour", exception);
}
