#pragma once

#include "base/hash.hpp"
#include "support/frames.hpp"

namespace ferry::test {

/// Of results that have been checked. It says only that every backend gives the same bytes.
class ResultHash {
 public:
  void add(const Picture& picture) {
    hash_ = detail::stableHash({reinterpret_cast<const char*>(picture.bytes.data()), picture.bytes.size()}, hash_);
  }
  std::uint64_t value() const { return hash_; }

 private:
  std::uint64_t hash_ = 0;
};

inline FrameSpec randomSpec(Random& random, PixelFormat format, std::size_t least, std::size_t most) {
  return {format, random.between(least, most), random.between(least, most), randomTags(random)};
}

/// Calls `check(from, to)` so that each format is read and written at least once.
template <typename Check>
void forEachFormatOnce(Random& random, const Check& check) {
  const std::vector<PixelFormat> outputs = outputFormats();
  const std::size_t turn = random.between(1, outputs.size() - 1);
  for (std::size_t index = 0; const PixelFormatInfo& from : pixelFormats()) {
    check(from.format, outputs[(index++ + turn) % outputs.size()]);
  }
}

inline constexpr std::array kOrientations{
    Orientation::Upright,   Orientation::FlipHorizontal, Orientation::Rotate180,  Orientation::FlipVertical,
    Orientation::Transpose, Orientation::Rotate90,       Orientation::Transverse, Orientation::Rotate270};

/// One that a tensor of bytes holds, with interleaved RGB.
inline Picture pictureInBatch(const Bytes& batch, std::size_t index, const TensorSpec& spec) {
  Picture picture({PixelFormat::RGB, spec.width, spec.height});
  std::copy_n(&batch.at(index * picture.bytes.size()), picture.bytes.size(), picture.bytes.begin());
  return picture;
}

}  // namespace ferry::test
