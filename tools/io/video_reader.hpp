#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>

#include <ferry/frame.hpp>

#include "io/png.hpp"
#include "io/y4m.hpp"

namespace tools {

/// Reads packed frames from raw video, Y4M or PNG.
class VideoReader {
 public:
  /// By the extension. A raw file needs a format and a size, and the others say their own. `range` overrides
  /// a Y4M header's.
  static ferry::PotentialValue<VideoReader> open(const std::string& path,
                                                 const std::optional<ferry::FrameSpec>& raw = {},
                                                 std::optional<ferry::ColourRange> range = {});

  /// With the library's default for any tag that the file does not give.
  const ferry::FrameSpec& spec() const { return spec_; }
  /// The header of a Y4M video, and else the defaults.
  const Y4mHeader& tags() const { return tags_; }

  /// False at the end of the video. The frame has its spec, and lies packed in host memory.
  ferry::PotentialValue<bool> readFrame(const ferry::Frame& into);

 private:
  using Source = std::variant<InputFile, Y4mReader, Png>;

  VideoReader(Source source, const ferry::FrameSpec& spec, Y4mHeader tags = {})
      : source_(std::move(source)), spec_(spec), tags_(std::move(tags)) {}

  static ferry::PotentialValue<VideoReader> openRaw(const std::string& path, const ferry::FrameSpec& spec);
  static ferry::PotentialValue<VideoReader> openY4m(const std::string& path, std::optional<ferry::ColourRange> range);
  ferry::PotentialValue<bool> readRaw(InputFile& file, std::span<std::byte> frame) const;
  ferry::PotentialValue<bool> readY4m(Y4mReader& video, std::span<std::byte> frame) const;

  Source source_;
  ferry::FrameSpec spec_;
  Y4mHeader tags_;
  std::size_t framesRead_ = 0;
};

}  // namespace tools
