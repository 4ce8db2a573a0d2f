// From a decoder to a tensor. FERRY_BENCH_VIDEO names a short H.264 file in 1080p.

#include "../docs/examples/video/video_file.hpp"
#include "support/harness.hpp"

namespace ferry::bench {
namespace {

/// Gives the number of frames, and leaves the video at its start.
std::size_t decodeOnce(const VideoFile& video, const std::function<void(const AVFrame*)>& use) {
  std::size_t frames = 0;
  require(video.forEachFrame([&](const AVFrame* frame) {
    use(frame);
    ++frames;
    return true;
  }));
  require(av::check(av_seek_frame(video.file.get(), -1, 0, AVSEEK_FLAG_BACKWARD), "going back to the start"));
  avcodec_flush_buffers(video.decoder.get());
  return frames;
}

void decodeToTensor(Workload& workload, const std::string& path) {
  VideoFile& video = workload.keep(VideoFile());
  require(video.open(path));
  const Stream stream = workload.stream;
  const TensorSpec spec{.width = 640, .height = 640, .resize = {.fit = Fit::Letterbox}, .scale = 1 / 255.0F};
  const Buffer<float> tensor = workload.keep(take(uniqueBuffer<float>(spec.elementsPerPicture(), "tensor"))).borrow();
  const auto prepare = [=](const AVFrame* frame) {
    require(toTensor(tensor, {take(av::fromAVFrame(frame, stream))}, spec, stream));
  };
  workload.ferry.repeats = workload.limit.repeats = decodeOnce(video, [&](const AVFrame* frame) {
    if (frame->height != 1080 || (video.decoder->hw_device_ctx != nullptr && frame->format != AV_PIX_FMT_CUDA)) {
      throw std::runtime_error("the video is not 1080p, or NVDEC refuses it");
    }
  });
  workload.ferry.calls.emplace_back([&video, prepare] { decodeOnce(video, prepare); });
  workload.limit.calls.emplace_back([&video] { decodeOnce(video, [](const AVFrame* /*frame*/) {}); });
}

}  // namespace

void addDecodingCases() {
  if (const char* const path = std::getenv("FERRY_BENCH_VIDEO")) {
    addCase("decode_to_tensor_1080p", [path](Workload& workload) { decodeToTensor(workload, path); });
  }
}

}  // namespace ferry::bench
