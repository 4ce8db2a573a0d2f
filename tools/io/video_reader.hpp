#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>

#include <ferry/frame.hpp>

#include "io/decoder.hpp"
#include "io/png.hpp"
#include "io/y4m.hpp"

namespace tools {

/// Reads frames of one format and size from raw video, Y4M, PNG or a Decoder.
class VideoReader {
 public:
  /// By the extension. A raw file needs a format and a size, and the others say their own. `range` overrides
  /// a Y4M header's.
  static ferry::PotentialValue<VideoReader> open(const std::string& path,
                                                 const std::optional<ferry::FrameSpec>& raw = {},
                                                 std::optional<ferry::ColourRange> range = {});

  /// With the library's default for any tag that the file does not give. Decoded frames are upright, and have a format
  /// of Y4M's or PNG's.
  const ferry::FrameSpec& spec() const { return spec_; }
  /// The header of a Y4M video, what a decoded one says of its timing and its pixels' shape, and else the defaults.
  const Y4mHeader& tags() const { return tags_; }
  /// An estimate, before any is read.
  std::optional<std::size_t> frameCount() const;
  bool isStill() const;
  /// For the frames as they are stored, in place of `readFrame`. Null if the file is not decoded.
  Decoder* decoder() { return std::get_if<Decoder>(&source_); }

  /// False at the end of the video. The frame has its spec, and lies packed in host memory. For a decoded file it may
  /// have any format.
  ferry::PotentialValue<bool> readFrame(const ferry::Frame& into);

 private:
  using Source = std::variant<InputFile, Y4mReader, Png, Decoder>;

  VideoReader(Source source, const ferry::FrameSpec& spec, Y4mHeader tags = {})
      : source_(std::move(source)), spec_(spec), tags_(std::move(tags)) {}

  static ferry::PotentialValue<VideoReader> openRaw(const std::string& path, const ferry::FrameSpec& spec);
  static ferry::PotentialValue<VideoReader> openY4m(const std::string& path, std::optional<ferry::ColourRange> range);
  static ferry::PotentialValue<VideoReader> openEncoded(const std::string& path);
  ferry::PotentialValue<bool> readDecoded(Decoder& decoder, const ferry::Frame& into);
  ferry::PotentialValue<bool> readRaw(InputFile& file, std::span<std::byte> frame) const;
  ferry::PotentialValue<bool> readY4m(Y4mReader& video, std::span<std::byte> frame) const;

  Source source_;
  ferry::FrameSpec spec_;
  Y4mHeader tags_;
  ferry::UniqueStream unpacking_;
  std::size_t framesRead_ = 0;
};

}  // namespace tools
