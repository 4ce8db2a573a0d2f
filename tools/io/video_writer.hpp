#pragma once

#include <span>
#include <string>

#include <ferry/frame.hpp>

#include "io/container.hpp"
#include "io/encoder.hpp"
#include "io/y4m.hpp"

namespace tools {

/// A file to write, and what its name means.
struct OutputPlan {
  std::string path;
  Container container = Container::Raw;
  /// For Container::Encoded, in a format that is `wanted`, or else near the source's.
  std::optional<Encoding> encoding{};

  static ferry::PotentialValue<OutputPlan> of(const std::string& path, ferry::PixelFormat source,
                                              std::optional<ferry::PixelFormat> wanted = {},
                                              const EncoderChoice& choice = {});

  bool isStill() const { return container == Container::Png || (encoding && encoding->isStill); }
  /// If the file cannot hold the spec's HDR, it tags that as SDR and says so.
  void fitLight(ferry::FrameSpec& spec) const;
  /// Gives the spec the only matrix, range and siting that the file can have, if it is such a one.
  void fitSignal(ferry::FrameSpec& spec) const;
  /// The spec in the encoder's format, after both.
  ferry::FrameSpec fitted(ferry::FrameSpec spec) const;
};

/// Writes frames as raw video, Y4M or PNG, or through an Encoder. The file appears only on `commit`.
class VideoWriter {
 public:
  /// Standard output is Y4M if that can hold the format, and else raw. `tags` gives a video its frame rate and the tags
  /// that are passed on. An Encoder takes times and sound from the `source`.
  static ferry::PotentialValue<VideoWriter> create(const OutputPlan& plan, const ferry::FrameSpec& spec,
                                                   const Y4mHeader& tags, std::span<const std::string> inputs,
                                                   Decoder* source = nullptr);

  /// A picture is full after one frame.
  bool isFull() const { return isStill_ && framesWritten_ > 0; }
  /// The frame lies packed in host memory. It has the file's size, and is converted unless it has its spec.
  ferry::Status writeFrame(const ferry::ConstFrame& from, std::optional<Showing> time = {});
  ferry::Status commit();

 private:
  VideoWriter(OutputFile file, Container container, const ferry::FrameSpec& spec, bool isStill)
      : file_(std::move(file)), container_(container), spec_(spec), isStill_(isStill) {}

  ferry::PotentialValue<ferry::ConstFrame> inOwnSpec(const ferry::ConstFrame& frame);

  OutputFile file_;
  Container container_;
  ferry::FrameSpec spec_;
  bool isStill_;
  std::optional<Encoder> encoder_;
  ferry::UniqueFrame converted_;
  std::size_t framesWritten_ = 0;
};

}  // namespace tools
