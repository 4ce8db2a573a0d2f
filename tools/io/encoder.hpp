#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/decoder.hpp"
#include "io/output_file.hpp"

namespace tools {

struct EncoderChoice {
  /// FFmpeg's name of an encoder or a codec. If it is empty, the file's name chooses.
  std::string codec{};
  /// Each is KEY=VALUE.
  std::vector<std::string> options{};
  bool copiesSound = true;
};

/// How a file will be encoded.
struct Encoding {
  EncoderChoice choice;
  ferry::PixelFormat format;
  /// The file holds one picture.
  bool isStill = false;
  /// Then it is full-range BT.601 with centred chroma.
  bool isJpeg = false;
  bool holdsSound = false;
};

/// Writes a video or a picture in the container that its name asks for.
class Encoder {
 public:
  /// Takes the `wanted` format, or else the encoder's nearest to the source's.
  static ferry::PotentialValue<Encoding> plan(const std::string& path, const EncoderChoice& choice,
                                              ferry::PixelFormat source, std::optional<ferry::PixelFormat> wanted);

  /// The file must outlive it. With a `source`, frames come with that one's times, and its sound is copied as it reads.
  static ferry::PotentialValue<Encoder> create(std::FILE* file, const std::string& path, const Encoding& encoding,
                                               const ferry::FrameSpec& spec, const Y4mHeader& tags, Decoder* source);

  /// Frames without a time follow each other at the frame rate.
  ferry::Status writeFrame(const ferry::ConstFrame& frame, std::optional<Showing> time);
  ferry::Status finish();

 private:
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace tools
