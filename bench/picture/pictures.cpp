#include "picture/pictures.hpp"

#include <cstring>

namespace ferry::bench {

test::Picture randomPicture(const FrameSpec& spec) {
  test::Picture picture(spec);
  std::memcpy(picture.bytes.data(), randomBytes(picture.bytes.size()).data(), picture.bytes.size());
  const PixelFormatInfo& info = describe(spec.format);
  if (info.packing != Packing::WholeSamples) {
    return picture;
  }
  // With its sign and the top bits of its exponent fixed, a float lies between 1/128 and 1/8.
  std::uint32_t kept = 0x3DFFFFFFU;
  std::uint32_t set = 0x3C000000U;
  if (info.sampleType == ChannelType::F16) {
    kept = 0x2FFFU;
    set = 0x2000U;
  } else if (info.sampleType != ChannelType::F32) {
    kept = ((1U << info.bits) - 1) << info.shift;
    set = 0;
  }
  const std::size_t lastByte = info.texelOf(0).channelBytes() - 1;
  for (std::size_t index = 0; index < picture.bytes.size(); ++index) {
    const std::size_t shift = 8 * (index & lastByte);
    picture.bytes[index] = static_cast<std::uint8_t>((picture.bytes[index] & kept >> shift) | set >> shift);
  }
  return picture;
}

bool onGpu() { return take(Device{}.info()).capabilities.gpu; }

void requireNoMismatch(const std::string& mismatch) {
  if (!mismatch.empty()) {
    throw std::runtime_error(mismatch);
  }
}

std::vector<Frame> copiesOf(Workload& workload, const test::Picture& picture, std::size_t count) {
  std::vector<Frame> frames;
  while (frames.size() < count) {
    const Frame frame = workload.keep(take(uniqueFrame(picture.spec, "benchmark")));
    require(
        memcpyBlocking(frame, frames.empty() ? take(ConstFrame::wrap(picture.spec, picture.bytes)) : frames.front()));
    frames.push_back(frame);
  }
  return frames;
}

test::Picture pictureIn(const ConstFrame& frame) {
  test::Picture picture(frame.spec());
  require(memcpyBlocking(take(Frame::wrap(picture.spec, picture.bytes)), frame));
  return picture;
}

void checkConverted(const ConstFrame& frame, const test::Picture& source, const ConvertOptions& options,
                    std::size_t rowStep) {
  if (const std::string mismatch = firstMismatch(pictureIn(frame), source, options, rowStep); !mismatch.empty()) {
    throw std::runtime_error(std::string(describe(source.spec.format).name) + ": " + mismatch);
  }
}

}  // namespace ferry::bench
