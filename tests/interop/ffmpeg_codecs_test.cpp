// Real decoders, run from this folder. The clips are 12 frames of FFmpeg's testsrc2 at 176x150, as H.264 and as 10-bit
// HLG in HEVC.

#include <malloc.h>

#include <filesystem>

#include "support/frames.hpp"
#include "support/looped_video.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace ferry::test {
namespace {

VideoFile openClip(const char* name, VideoFile::Decoding decoding) {
  VideoFile clip;
  REQUIRE_OK(clip.open(std::filesystem::path("clips") / name, decoding));
  return clip;
}

/// By FFmpeg alone.
Bytes packedBytesOf(const AVFrame& frame) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  Bytes bytes(static_cast<std::size_t>(av_image_get_buffer_size(format, frame.width, frame.height, 1)));
  REQUIRE(av_image_copy_to_buffer(bytes.data(), static_cast<int>(bytes.size()), frame.data, frame.linesize, format,
                                  frame.width, frame.height, 1) > 0);
  return bytes;
}

/// Nothing waits between the frames, and each AVFrame is overwritten as soon as its work is queued.
void requireDecodedAsByFfmpeg(const char* name, PixelFormat format, VideoFile::Decoding decoding) {
  std::vector<Bytes> expected;
  REQUIRE_OK(openClip(name, VideoFile::Decoding::Software).forEachFrame([&](const AVFrame* frame) {
    expected.push_back(packedBytesOf(*frame));
    return true;
  }));
  const UniqueStream stream = take(UniqueStream::create());
  std::vector<UniqueFrame> copies;
  REQUIRE_OK(openClip(name, decoding).forEachFrame([&](const AVFrame* decoded) {
    CHECK((decoded->format == AV_PIX_FMT_CUDA) == (decoding == VideoFile::Decoding::Best));
    const ffmpeg::IncomingFrame frame = take(ffmpeg::fromAVFrame(decoded, stream));
    copies.push_back(take(uniqueFrame({format, 176, 150, frame.spec().colour}, "copy")));
    REQUIRE_OK(convert(copies.back(), frame, stream));
    return true;
  }));
  REQUIRE(copies.size() == 12);
  for (std::size_t index = 0; index < copies.size(); ++index) {
    REQUIRE_BYTES(download(copies[index]).bytes, expected.at(index));
  }
  CHECK((copies[0]->spec().colour.transfer == TransferFunction::HLG) == (format == PixelFormat::I420P10));
}

/// Null, and the test skipped, where there is none.
ffmpeg::UniqueAVBuffer hardwareOrSkip() {
  PotentialValue<ffmpeg::UniqueAVBuffer> device = ffmpeg::createHardwareDevice();
  if (device.status().getType() == ErrType::UnsupportedAction) {
    skip(device.status().toString());
    return nullptr;
  }
  return take(std::move(device));
}

TEST_CASE("software decoders' frames reach the device whole") {
  requireDecodedAsByFfmpeg("h264.mkv", PixelFormat::I420, VideoFile::Decoding::Software);
  requireDecodedAsByFfmpeg("hevc10.mkv", PixelFormat::I420P10, VideoFile::Decoding::Software);
}

TEST_CASE("NVDEC's frames equal the software decoders'") {
  if (hardwareOrSkip()) {
    requireDecodedAsByFfmpeg("h264.mkv", PixelFormat::I420, VideoFile::Decoding::Best);
    requireDecodedAsByFfmpeg("hevc10.mkv", PixelFormat::I420P10, VideoFile::Decoding::Best);
  }
}

TEST_CASE("CUDA frames for an encoder come out of FFmpeg's own transfer as they went in") {
  const ffmpeg::UniqueAVBuffer device = hardwareOrSkip();
  if (!device) {
    return;
  }
  Random random(202);
  const UniqueStream stream = take(UniqueStream::create());
  for (const PixelFormat format : {PixelFormat::NV12, PixelFormat::P010, PixelFormat::I420}) {
    const Picture picture = randomPicture({format, 322, 182}, random);
    const ffmpeg::UniqueAVBuffer pool = take(ffmpeg::createHardwareFrames(device, picture.spec));
    const ffmpeg::UniqueAVFrame onDevice = take(ffmpeg::toAVFrame(upload(picture), stream, pool.get()));
    const ffmpeg::UniqueAVFrame onHost(av_frame_alloc());
    REQUIRE(av_hwframe_transfer_data(onHost.get(), onDevice.get(), 0) == 0);
    REQUIRE_BYTES(packedBytesOf(*onHost), picture.bytes);
    CHECK_REFUSED(ffmpeg::OutgoingFrame::allocate({format, 64, 64}, stream, pool.get()), "322x182");
  }
  REQUIRE_OK(Device{}.synchronize());
}

TEST_CASE("frames of a CUDA context of FFmpeg's own are refused") {
  if (!hardwareOrSkip()) {
    return;
  }
  AVBufferRef* created = nullptr;
  REQUIRE(av_hwdevice_ctx_create(&created, AV_HWDEVICE_TYPE_CUDA, nullptr, nullptr, 0) == 0);
  const FrameSpec spec{PixelFormat::NV12, 64, 64};
  const ffmpeg::UniqueAVBuffer pool = take(ffmpeg::createHardwareFrames(ffmpeg::UniqueAVBuffer(created), spec));
  CHECK_REFUSED(ffmpeg::OutgoingFrame::allocate(spec, Stream::getDefault(), pool.get()), "createHardwareDevice");
}

TEST_CASE("decoding on and on leaves memory flat") {
  const char* const asked = std::getenv("FERRY_DECODED_FRAMES");
  const std::size_t frames = asked != nullptr ? std::stoul(asked) : 2400;
  const UniqueStream stream = take(UniqueStream::create());
  const TensorSpec spec{.width = 16, .height = 16};
  const auto tensor = take(uniqueBuffer<float>(spec.elementsPerPicture(), "tensor"));
  LoopedVideo clip;
  REQUIRE_OK(clip.open("clips/h264.mkv"));
  const auto heldAfter = [&](std::size_t count) {
    REQUIRE_OK(clip.decode(count, [&](const AVFrame* frame) {
      return toTensor(tensor, {take(ffmpeg::fromAVFrame(frame, stream))}, spec, stream);
    }));
    REQUIRE_OK(stream->synchronize());
    return mallinfo2().uordblks + mallinfo2().hblkhd + take(MemoryPool::ofDevice().statistics()).reservedBytes;
  };
  const std::size_t warm = heldAfter(240);
  const std::size_t after = heldAfter(frames);
  MESSAGE(frames, " frames took memory from ", warm, " to ", after, " bytes");
  // The decoder's pool may grow to the frames that can be held, each of under 128 KiB.
  CHECK(after < warm + (kMaxHeldFrames + 8) * 128 * 1024);
}

}  // namespace
}  // namespace ferry::test
