#include "mosaic/feeds.hpp"

#include <algorithm>

#include "io/container.hpp"
#include "io/errors.hpp"

namespace tools {

ferry::PotentialValue<Feed> Feed::open(const std::string& path, const Feed* first) {
  if (containerOf(path) != Container::Encoded) {
    FERRY_TRY_ASSIGN(Y4mReader video, Y4mReader::open(path));
    const std::string name = video.name();
    const Y4mHeader header = video.header();
    return Feed(name, header, specOfY4m(header, name), std::move(video));
  }
  FERRY_TRY_ASSIGN(VideoReader video, VideoReader::open(path));
  ferry::FrameSpec spec = video.spec();
  if (first != nullptr) {
    FERRY_TRY(first->spec_);
    spec = {first->spec_.value().format, spec.width, spec.height, first->spec_.value().colour};
  } else if (const ferry::PixelFormatInfo& info = ferry::describe(spec.format); info.model == ferry::ColourModel::RGB) {
    spec.format = nearestY4mFormat(info);
    spec.colour.range = ferry::ColourRange::Limited;
  }
  const Y4mHeader header = y4mHeaderOf(spec, video.tags());
  return Feed(path, header, spec, std::move(video));
}

ferry::Status Feed::checkMatches(const Feed& first) const {
  const Y4mHeader& wanted = first.header_;
  if (header_.width % header_.sampling.chromaStepX != 0 || header_.height % header_.sampling.chromaStepY != 0) {
    return inputError(name_, "its size {}x{} is odd, so its subsampled chroma cannot be tiled", header_.width,
                      header_.height);
  }
  if (header_.width != wanted.width || header_.height != wanted.height) {
    return inputError(name_, "its size is {}x{}, but that of {} is {}x{}", header_.width, header_.height, first.name_,
                      wanted.width, wanted.height);
  }
  if (header_.sampling != wanted.sampling) {
    return inputError(name_, "its format is C{}, but that of {} is C{}", header_.colourSpace, first.name_,
                      wanted.colourSpace);
  }
  if (header_.fullRange.value_or(false) != wanted.fullRange.value_or(false)) {
    fmt::print(stderr, "{}: warning: {} and {} differ in colour range; the samples are copied as they are\n",
               kMosaicProgram, name_, first.name_);
  }
  if (header_.frameRate != wanted.frameRate) {
    fmt::print(stderr, "{}: warning: {} has the frame rate {}; the wall takes {} from {}\n", kMosaicProgram, name_,
               header_.frameRate, wanted.frameRate, first.name_);
  }
  return ferry::Status::OK();
}

ferry::PotentialValue<std::vector<Feed>> Feed::openAll(const std::vector<std::string>& paths) {
  if (std::ranges::count(paths, "-") > 1) {
    return inputError("standard input", "it can be only one of the inputs");
  }
  std::vector<Feed> feeds;
  for (const std::string& path : paths) {
    FERRY_TRY_ASSIGN(Feed feed, open(path, feeds.empty() ? nullptr : &feeds.front()));
    feeds.push_back(std::move(feed));
    FERRY_TRY(feeds.back().checkMatches(feeds.front()));
  }
  return feeds;
}

std::optional<std::size_t> Feed::frameCount() const {
  const auto* const video = std::get_if<Y4mReader>(&reader_);
  return video != nullptr ? video->framesLeft() : std::get<VideoReader>(reader_).frameCount();
}

ferry::PotentialValue<bool> Feed::readFrame(std::span<std::byte> frame) {
  if (auto* const video = std::get_if<Y4mReader>(&reader_)) {
    return video->readFrame(frame);
  }
  FERRY_TRY_ASSIGN(const ferry::Frame into, ferry::Frame::wrap(spec_.value(), frame));
  return std::get<VideoReader>(reader_).readFrame(into);
}

}  // namespace tools
