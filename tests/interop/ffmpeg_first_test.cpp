// A program of its own, in which FFmpeg starts CUDA's primary context before Ferry does.

#include "support/frames.hpp"

#include <ferry/ffmpeg.hpp>

namespace ferry::test {
namespace {

AVBufferRef* deviceOfFfmpeg() noexcept {
  constexpr int kUsePrimaryContext = 1;
  AVBufferRef* device = nullptr;
  av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, nullptr, nullptr, kUsePrimaryContext);
  return device;
}

const ffmpeg::UniqueAVBuffer earlyDevice(deviceOfFfmpeg());

TEST_CASE("Ferry works in a primary context that FFmpeg has started") {
  const PotentialValue<ffmpeg::UniqueAVBuffer> lateDevice = ffmpeg::createHardwareDevice();
  if (lateDevice.status().getType() == ErrType::UnsupportedAction) {
    skip(lateDevice.status().toString());
    return;
  }
  REQUIRE(earlyDevice != nullptr);
  Random random(203);
  const Stream stream = Stream::getDefault();
  const Picture picture = randomPicture({PixelFormat::Gray8, 64, 48}, random);
  for (const ffmpeg::UniqueAVBuffer* const device : {&earlyDevice, &lateDevice.value()}) {
    const ffmpeg::UniqueAVBuffer pool = take(ffmpeg::createHardwareFrames(*device, {PixelFormat::NV12, 64, 48}));
    auto outgoing = take(ffmpeg::OutgoingFrame::allocate({PixelFormat::NV12, 64, 48}, stream, pool.get()));
    REQUIRE_OK(memcpyAsync(outgoing.view().pitchedPlane(0), picture.bytes, stream));
    const ffmpeg::UniqueAVFrame onHost(av_frame_alloc());
    REQUIRE(av_hwframe_transfer_data(onHost.get(), take(outgoing.finish(stream)).get(), 0) == 0);
    for (std::ptrdiff_t row = 0; row < 48; ++row) {
      REQUIRE(std::memcmp(onHost->data[0] + row * onHost->linesize[0], picture.bytes.data() + row * 64, 64) == 0);
    }
  }
  REQUIRE_OK(Device{}.synchronize());
}

}  // namespace
}  // namespace ferry::test
