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

}  // namespace

ferry::PotentialValue<VideoReader> VideoReader::open(const std::string& path,
                                                     const std::optional<ferry::FrameSpec>& raw,
                                                     std::optional<ferry::ColourRange> range) {
  const Container container = raw && path == "-" ? Container::Raw : containerOf(path);
  if (container == Container::Unsupported) {
    return inputError(path, "{}", unsupportedContainer());
  }
  if (container == Container::Raw && raw) {
    return openRaw(path, *raw);
  }
  if (container == Container::Raw) {
    if (mayBeEncoded(path)) {
      ferry::PotentialValue<VideoReader> decoded = openEncoded(path);
      return decoded.ok() ? std::move(decoded)
                          : inputError(decoded.status().toString(), "if it is raw video, it needs --from and --size");
    }
    return inputError(path, "it is not named .y4m or .png, and raw video needs --from and --size");
  }
  if (raw) {
    return inputError(path, "it gives its own format and size; --from and --size are for raw video");
  }
  if (container == Container::Y4m) {
    return openY4m(path, range);
  }
  if (container == Container::Encoded) {
    return openEncoded(path);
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
  FERRY_TRY_ASSIGN(ferry::FrameSpec spec, specOfY4m(header, video.name()));
  // Gray is always full range, so limited luma is given neutral chroma instead.
  if (!header.sampling.hasChroma && header.fullRange == false) {
    Y4mHeader coloured = header;
    coloured.colourSpace = header.sampling.bits == 8 ? "444" : fmt::format("444p{}", header.sampling.bits);
    FERRY_TRY_ASSIGN(spec, specOfY4m(coloured, video.name()));
  }
  return VideoReader(std::move(video), spec, header);
}

ferry::PotentialValue<VideoReader> VideoReader::openEncoded(const std::string& path) {
  FERRY_TRY_ASSIGN(Decoder decoder, Decoder::open(path));
  const VideoFacts facts = decoder.facts();
  ferry::FrameSpec spec = ferry::orientedSpec(facts.stored, facts.orientation);
  const ferry::PixelFormatInfo& info = ferry::describe(spec.format);
  const bool isPlainYuv = info.model == ferry::ColourModel::YUV && !info.hasAlpha();
  spec.format = isPlainYuv ? nearestY4mFormat(info) : nearestPngFormat(info);
  spec.colour.scan = ferry::Scan::Progressive;
  Y4mHeader tags = facts.tags;
  tags.turn(facts.orientation);
  return VideoReader(std::move(decoder), spec, tags);
}

std::optional<std::size_t> VideoReader::frameCount() const {
  if (const auto* const file = std::get_if<InputFile>(&source_)) {
    const std::optional<std::size_t> bytes = file->bytesLeft();
    return bytes ? std::optional(*bytes / spec_.packedBytes()) : std::nullopt;
  }
  if (const auto* const video = std::get_if<Y4mReader>(&source_)) {
    return video->framesLeft();
  }
  return isStill() ? 1 : std::get<Decoder>(source_).facts().frames;
}

bool VideoReader::isStill() const {
  const auto* const decoder = std::get_if<Decoder>(&source_);
  return decoder != nullptr ? decoder->facts().isStill : std::holds_alternative<Png>(source_);
}

ferry::PotentialValue<bool> VideoReader::readDecoded(Decoder& decoder, const ferry::Frame& into) {
  if (!unpacking_) {
    FERRY_TRY_ASSIGN(unpacking_, ferry::UniqueStream::create({.name = "unpacking"}));
  }
  FERRY_TRY_ASSIGN(const std::optional<DecodedFrame> frame, decoder.next(unpacking_));
  if (!frame) {
    return false;
  }
  const VideoFacts& facts = decoder.facts();
  const ferry::ConstFrame& picture = frame->picture;
  if (picture.spec() == into.spec() && facts.orientation == ferry::Orientation::Upright) {
    FERRY_TRY(ferry::memcpyAsync(into, picture, unpacking_));
  } else if (picture.width() == facts.stored.width && picture.height() == facts.stored.height) {
    FERRY_TRY(ferry::orient(into, picture, facts.orientation, unpacking_, facts.tone));
  } else {
    FERRY_TRY(ferry::resize(into, picture, unpacking_,
                            {.filter = ferry::ResizeFilter::Bicubic,
                             .fit = frame->fit,
                             .orientation = facts.orientation,
                             .tone = facts.tone}));
  }
  FERRY_TRY(unpacking_->synchronize());
  return true;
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
  if (Decoder* const decoded = decoder()) {
    return readDecoded(*decoded, into);
  }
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
