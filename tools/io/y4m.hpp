#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <ferry/buffer2d.hpp>
#include <ferry/orientation.hpp>

#include "io/input_file.hpp"
#include "io/limits.hpp"
#include "io/output_file.hpp"

// YUV4MPEG2: a line of tags, then for each frame a FRAME line and the planes, packed.
namespace tools {

/// What the C tag says.
struct Y4mSampling {
  bool hasChroma = true;
  /// Luma samples per chroma sample.
  std::size_t chromaStepX = 2;
  std::size_t chromaStepY = 2;
  /// Above 8, samples are little-endian words.
  int bits = 8;

  std::size_t sampleBytes() const { return bits > 8 ? 2 : 1; }
  bool operator==(const Y4mSampling&) const = default;
};

/// The shape of a pixel.
struct PixelAspect {
  double across = 0;
  double down = 0;
};

struct Y4mHeader {
  std::size_t width = 0;
  std::size_t height = 0;
  std::string colourSpace = "420jpeg";
  Y4mSampling sampling{};
  std::optional<bool> fullRange{};
  std::string frameRate = "25:1";
  /// Passed on, each with a space before it: interlacing and aspect ratio, and all unknown tags.
  std::string scanTags{};
  std::string extensionTags{};

  /// Zeros where the header gives none.
  PixelAspect aspect() const;
  /// The sides are whole numbers. With a zero it does nothing.
  void setAspect(PixelAspect shape);
  bool saysInterlaced() const;
  void sayProgressive();
  /// Gives the pixels the shape that they have after it. Only a mirror in x keeps the fields.
  void turn(ferry::Orientation orientation);

  /// Y, and then U and V if there are any.
  std::vector<ferry::Layout2D> planes() const;
  std::size_t frameBytes() const;
  /// Views of the planes of a packed frame.
  std::vector<ferry::Buffer2D> planesIn(ferry::Buffer<std::byte> frame) const;
};

class Y4mReader {
 public:
  static ferry::PotentialValue<Y4mReader> open(const std::string& path);

  const std::string& name() const { return file_.name(); }
  const Y4mHeader& header() const { return header_; }
  /// Unknown for a pipe.
  std::optional<std::size_t> framesLeft() const;
  /// False at the end of the video. `frame` has the header's `frameBytes`.
  ferry::PotentialValue<bool> readFrame(std::span<std::byte> frame);

 private:
  Y4mReader(InputFile file, Y4mHeader header) : file_(std::move(file)), header_(std::move(header)) {}

  InputFile file_;
  Y4mHeader header_;
  std::size_t framesRead_ = 0;
};

ferry::Status writeY4mHeader(OutputFile& file, const Y4mHeader& header);
ferry::Status writeY4mFrame(OutputFile& file, std::span<const std::byte> frame);

}  // namespace tools
