// boxes IN.mp4 OUT.h264: decodes, makes a detector's tensor, draws a box around what is bright, and encodes.

#include <fstream>
#include <iostream>

#include <ferry/ferry.hpp>

#include "video_file.hpp"

namespace {

constexpr std::size_t kSide = 160;

/// In the place of a model, which would read the tensor on the device.
ferry::RectF detect(std::span<const float> tensor) {
  std::size_t left = kSide;
  std::size_t top = kSide;
  std::size_t right = 0;
  std::size_t bottom = 0;
  for (std::size_t index = 0; index < kSide * kSide; ++index) {
    if (tensor[index] > 0.8F) {
      left = std::min(left, index % kSide);
      top = std::min(top, index / kSide);
      right = std::max(right, index % kSide + 1);
      bottom = std::max(bottom, index / kSide + 1);
    }
  }
  return right == 0 ? ferry::RectF{} : ferry::RectF{float(left), float(top), float(right - left), float(bottom - top)};
}

ferry::PotentialValue<av::UniqueAVCodecContext> openEncoder(const ferry::FrameSpec& spec, const AVStream& video) {
  av::UniqueAVCodecContext encoder(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_H264)));
  av::setSizeAndTags(*encoder, spec);
  FERRY_TRY_ASSIGN(encoder->pix_fmt, av::toAVPixelFormat(spec.format));
  encoder->framerate = video.r_frame_rate;
  encoder->time_base = av_inv_q(video.r_frame_rate);
  FERRY_TRY(av::check(avcodec_open2(encoder.get(), nullptr, nullptr), "the H.264 encoder"));
  return encoder;
}

/// Without a frame it ends the video.
ferry::Status encode(AVCodecContext* encoder, const AVFrame* frame, std::ostream& file) {
  FERRY_TRY(av::check(avcodec_send_frame(encoder, frame), "encoding"));
  for (const av::UniqueAVPacket packet(av_packet_alloc()); avcodec_receive_packet(encoder, packet.get()) == 0;) {
    file.write(reinterpret_cast<const char*>(packet->data), packet->size);
  }
  return av::check(file.flush() ? 0 : AVERROR(errno), "writing");
}

ferry::Status markVideo(const char* inputPath, const char* outputPath) {
  VideoFile input;
  FERRY_TRY(input.open(inputPath));
  std::ofstream output(outputPath, std::ios::binary);
  const ferry::Stream stream = ferry::Stream::getDefault();
  const ferry::TensorSpec model{.width = kSide,
                                .height = kSide,
                                .resize = {.filter = ferry::ResizeFilter::Triangle, .fit = ferry::Fit::Letterbox},
                                .scale = 1 / 255.0F};
  FERRY_TRY_ASSIGN(const auto tensor, ferry::uniqueBuffer<float>(model.elementsPerPicture(), "tensor"));
  std::vector<float> seen(model.elementsPerPicture());
  av::UniqueAVCodecContext encoder;
  std::int64_t number = 0;

  FERRY_TRY(input.forEachFrame([&](const AVFrame* decoded) -> ferry::PotentialValue<bool> {
    FERRY_TRY_ASSIGN(const av::IncomingFrame frame, av::fromAVFrame(decoded, stream));
    FERRY_TRY(ferry::toTensor(tensor, {frame}, model, stream));
    FERRY_TRY(ferry::memcpyBlocking(seen, tensor, stream));
    ferry::FrameSpec spec = frame.spec();
    FERRY_TRY_ASSIGN(const auto mapping, ferry::mapPicture(spec.width, spec.height, kSide, kSide, model.resize));

    // The decoder still needs its own frame, so the box goes onto the encoder's.
    spec.format = ferry::PixelFormat::I420;
    FERRY_TRY_ASSIGN(av::OutgoingFrame marked, av::OutgoingFrame::allocate(spec, stream));
    FERRY_TRY(ferry::convert(marked, frame, stream));
    FERRY_TRY(ferry::drawRectangles(marked, {{mapping.boxInSource(detect(seen)), {{1, 0, 0}, 4}}}, stream));
    FERRY_TRY_ASSIGN(const av::UniqueAVFrame finished, marked.finish(stream));

    if (!encoder) {
      FERRY_TRY_ASSIGN(encoder, openEncoder(spec, *input.video));
    }
    finished->pts = number++;
    FERRY_TRY(encode(encoder.get(), finished.get(), output));
    return true;
  }));
  return encoder ? encode(encoder.get(), nullptr, output) : failure("the video has no frames");
}

}  // namespace

int main(int argc, char** argv) {
  const ferry::Status status = argc == 3 ? markVideo(argv[1], argv[2]) : failure("usage: boxes IN.mp4 OUT.h264");
  if (!status.ok()) {
    std::cerr << status.toString() << '\n';
  }
  return status.ok() ? 0 : 1;
}
