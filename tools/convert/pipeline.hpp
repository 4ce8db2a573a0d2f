#pragma once

#include <optional>

#include <ferry/convert.hpp>
#include <ferry/resize.hpp>

#include "io/video_reader.hpp"
#include "io/video_writer.hpp"

namespace tools {

inline constexpr const char* kConvertProgram = "ferry-convert";

/// What becomes of each frame.
struct ConvertJob {
  ferry::FrameSpec from, to;
  ferry::ConvertOptions conversion;
  /// With it the frames are resized, and only a mosaic is converted first.
  std::optional<ferry::ResizeOptions> resizing;
  /// Any but Upright also has a mosaic converted first.
  ferry::Orientation orientation = ferry::Orientation::Upright;
};

/// Uploads, works and downloads at once, and commits the output.
ferry::Status convertAll(VideoReader& input, VideoWriter& output, const ConvertJob& job);

}  // namespace tools
