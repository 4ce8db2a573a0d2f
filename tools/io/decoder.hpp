#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <ferry/imported_frame.hpp>
#include <ferry/resize.hpp>

#include "io/y4m.hpp"

namespace tools {

class Demuxer;

/// Whether the programs were built with FFmpeg. Without it, Decoder and Encoder refuse every file.
bool hasFfmpeg();

/// Time, in the time base of the stream that a Decoder reads.
enum class Ticks : std::int64_t {};

struct Showing {
  Ticks start{};
  Ticks duration{};
};

struct DecodedFrame {
  ferry::ImportedFrame memory;
  /// In host or device memory, as it is stored, and tagged as progressive. Its format and size may change at any frame.
  ferry::ConstFrame picture;
  /// How it goes into the shape of the first frame.
  ferry::Fit fit = ferry::Fit::Stretch;
  Showing time{};
};

/// What a file and its first frame say.
struct VideoFacts {
  ferry::FrameSpec stored;
  ferry::Orientation orientation = ferry::Orientation::Upright;
  ferry::ToneOptions tone{};
  /// The frame rate, the fields and the shape of a stored pixel.
  Y4mHeader tags{};
  /// An estimate.
  std::optional<std::size_t> frames{};
  bool isStill = false;
  bool hasSound = false;
  /// Whether a YUV file names them itself.
  bool namesMatrix = false;
  bool namesRange = false;
};

/// The main video of any file that FFmpeg reads, from NVDEC where that works. It opens that one file and nothing else.
class Decoder {
 public:
  static ferry::PotentialValue<Decoder> open(const std::string& path);

  const VideoFacts& facts() const { return facts_; }
  Demuxer& demuxer() const { return *demuxer_; }
  /// Nothing at the end. Later work on the stream waits for the frame. Damage is a failure that names the place.
  ferry::PotentialValue<std::optional<DecodedFrame>> next(ferry::Stream stream);

 private:
  struct State;

  VideoFacts facts_;
  std::shared_ptr<Demuxer> demuxer_;
  std::shared_ptr<State> state_;
};

}  // namespace tools
