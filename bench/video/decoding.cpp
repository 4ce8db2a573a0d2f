// From a decoder to a tensor. FERRY_BENCH_VIDEO names a short H.264 file in 1080p.

#include "../tests/support/looped_video.hpp"
#include "support/harness.hpp"

namespace ferry::bench {
namespace {

void decodeToTensor(Workload& workload, const std::string& path) {
  test::LoopedVideo& video = workload.keep(test::LoopedVideo());
  require(video.open(path));
  const Stream stream = workload.stream;
  const TensorSpec spec{.width = 640, .height = 640, .resize = {.fit = Fit::Letterbox}, .scale = 1 / 255.0F};
  const Buffer<float> tensor = workload.keep(take(uniqueBuffer<float>(spec.elementsPerPicture(), "tensor"))).borrow();
  const auto prepare = [=](const AVFrame* frame) {
    return toTensor(tensor, {take(av::fromAVFrame(frame, stream))}, spec, stream);
  };
  require(video.decode(video.length(), [&](const AVFrame* frame) {
    if (frame->height != 1080 || (video.usesHardware() && frame->format != AV_PIX_FMT_CUDA)) {
      throw std::runtime_error("the video is not 1080p, or NVDEC refuses it");
    }
    return Status::OK();
  }));
  // Both decode the same frames in each call.
  workload.ferry.repeats = workload.limit.repeats = video.length();
  workload.ferry.calls.emplace_back([&video, prepare] { require(video.decode(video.length(), prepare)); });
  workload.limit.calls.emplace_back(
      [&video] { require(video.decode(video.length(), [](const AVFrame* /*frame*/) { return Status::OK(); })); });
}

}  // namespace

void addDecodingCases() {
  if (const char* const path = std::getenv("FERRY_BENCH_VIDEO")) {
    addCase("decode_to_tensor_1080p", [path](Workload& workload) { decodeToTensor(workload, path); });
  }
}

}  // namespace ferry::bench
