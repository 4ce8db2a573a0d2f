#include "io/video_reader.hpp"

#include <algorithm>

#include "io/container.hpp"

namespace tools {
namespace {

ferry::Status notWholeFrames(std::string_view file, std::size_t bytes, const ferry::FrameSpec& spec) {
  if (bytes == 0) {
    return inputError(file, "it is empty");
  }
  return inputError(file, "its {} bytes are no whole number of {}x{} {} frames of {} bytes: {} are left over", bytes,
                    spec.width, spec.height, ferry::describe(spec.format).name, spec.packedBytes(),
                    bytes % spec.packedBytes());
}

const Y4mFormat* formatTagged(std::string_view tag) {
  const auto* const known = std::ranges::find(kY4mFormats, tag, &Y4mFormat::tag);
  return known != kY4mFormats.end() ? known : nullptr;
}

}  // namespace

ferry::PotentialValue<VideoReader> VideoReader::open(const std::string& path,
                                                     const std::optional<ferry::FrameSpec>& raw,
                                                     std::optional<ferry::ColourRange> range) {
  const Container container = raw && path == "-" ? Container::Raw : containerOf(path);
  if (container == Container::Unsupported) {
    return inputError(path, "{}", kUnsupportedContainer);
  }
  if (container == Container::Raw) {
    return raw ? openRaw(path, *raw)
               : inputError(path, "it is not named .y4m or .png, and raw video needs --from and --size");
  }
  if (raw) {
    return inputError(path, "it gives its own format and size; --from and --size are for raw video");
  }
  if (container == Container::Y4m) {
    return openY4m(path, range);
  }
  FERRY_TRY_ASSIGN(InputFile file, InputFile::open(path));
  FERRY_TRY_ASSIGN(Png png, readPng(file));
  const ferry::FrameSpec spec = png.spec;
  return VideoReader(std::move(png), spec);
}

ferry::PotentialValue<VideoReader> VideoReader::openRaw(const std::string& path, const ferry::FrameSpec& spec) {
  FERRY_TRY_ASSIGN(InputFile file, InputFile::open(path));
  if (const std::optional<std::size_t> bytes = file.bytesLeft();
      bytes && (*bytes == 0 || *bytes % spec.packedBytes() != 0)) {
    return notWholeFrames(file.name(), *bytes, spec);
  }
  return VideoReader(std::move(file), spec);
}

ferry::PotentialValue<VideoReader> VideoReader::openY4m(const std::string& path,
                                                        std::optional<ferry::ColourRange> range) {
  FERRY_TRY_ASSIGN(Y4mReader video, Y4mReader::open(path));
  Y4mHeader header = video.header();
  if (range) {
    header.fullRange = *range == ferry::ColourRange::Full;
  }
  const Y4mFormat* known = formatTagged(header.colourSpace);
  if (known == nullptr) {
    return inputError(video.name(), "the format C{} is not 420, 422, 444 or mono at 8, 10, 12 or 16 bits",
                      header.colourSpace);
  }
  // Gray is always full range, so limited luma is given neutral chroma instead.
  if (!header.sampling.hasChroma && header.fullRange == false) {
    known = formatTagged(header.sampling.bits == 8 ? "444" : fmt::format("444p{}", header.sampling.bits));
  }
  const ferry::ColourTags colour{
      .range = header.fullRange.value_or(false) ? ferry::ColourRange::Full : ferry::ColourRange::Limited,
      .siting = known->siting};
  return VideoReader(std::move(video), {known->format, header.width, header.height, colour}, header);
}

ferry::PotentialValue<bool> VideoReader::readRaw(InputFile& file, std::span<std::byte> frame) const {
  FERRY_TRY_ASSIGN(const std::size_t count, file.read(frame));
  if (count == frame.size() || (count == 0 && framesRead_ > 0)) {
    return count > 0;
  }
  return notWholeFrames(file.name(), framesRead_ * frame.size() + count, spec_);
}

ferry::PotentialValue<bool> VideoReader::readY4m(Y4mReader& video, std::span<std::byte> frame) const {
  const unsigned neutral = 1U << (tags_.sampling.bits - 1);
  for (std::size_t at = tags_.frameBytes(); at < frame.size(); ++at) {
    frame[at] = static_cast<std::byte>(neutral >> (at % tags_.sampling.sampleBytes() * 8));
  }
  return video.readFrame(frame.first(tags_.frameBytes()));
}

ferry::PotentialValue<bool> VideoReader::readFrame(const ferry::Frame& into) {
  FERRY_TRY_ASSIGN(const std::span<std::byte> frame, into.hostBytes());
  ferry::PotentialValue<bool> read = framesRead_ == 0;
  if (auto* const file = std::get_if<InputFile>(&source_)) {
    read = readRaw(*file, frame);
  } else if (auto* const video = std::get_if<Y4mReader>(&source_)) {
    read = readY4m(*video, frame);
  } else if (framesRead_ == 0) {
    std::ranges::copy(std::get<Png>(source_).pixels, frame.begin());
  }
  ++framesRead_;
  return read;
}

}  // namespace tools
