#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "io/video_reader.hpp"

namespace tools {

inline constexpr const char* kMosaicProgram = "ferry-mosaic";

/// One input of a wall. Y4M is copied as it is, at any depth, and a decoded video takes the first input's format.
class Feed {
 public:
  /// They have one size and format.
  static ferry::PotentialValue<std::vector<Feed>> openAll(const std::vector<std::string>& paths);

  const Y4mHeader& header() const { return header_; }
  /// Of what `readFrame` gives. It fails at a depth that Ferry has no format for.
  const ferry::PotentialValue<ferry::FrameSpec>& spec() const { return spec_; }
  std::optional<std::size_t> frameCount() const;
  /// False at the end of the video.
  ferry::PotentialValue<bool> readFrame(std::span<std::byte> frame);

 private:
  using Reader = std::variant<Y4mReader, VideoReader>;

  Feed(std::string name, Y4mHeader header, ferry::PotentialValue<ferry::FrameSpec> spec, Reader reader)
      : name_(std::move(name)), header_(std::move(header)), spec_(std::move(spec)), reader_(std::move(reader)) {}

  static ferry::PotentialValue<Feed> open(const std::string& path, const Feed* first);
  ferry::Status checkMatches(const Feed& first) const;

  std::string name_;
  Y4mHeader header_;
  ferry::PotentialValue<ferry::FrameSpec> spec_;
  Reader reader_;
};

}  // namespace tools
