#pragma once

#include <functional>
#include <string>

#include <ferry/ffmpeg.hpp>

namespace av = ferry::ffmpeg;

inline ferry::Status failure(const char* message) {
  return {ferry::Origin::Unspecified, ferry::ErrType::RuntimeError, message};
}

/// FFmpeg's usual decoding loop. Only the hardware device is Ferry's.
struct VideoFile {
  enum class Decoding : bool { Software, Best };

  av::UniqueAVInput file;
  av::UniqueAVCodecContext decoder;
  AVStream* video = nullptr;

  ferry::Status open(const std::string& path, Decoding decoding = Decoding::Best) {
    AVFormatContext* opened = nullptr;
    FERRY_TRY(av::check(avformat_open_input(&opened, ("file:" + path).c_str(), nullptr, nullptr), path));
    file.reset(opened);
    FERRY_TRY(av::check(avformat_find_stream_info(opened, nullptr), path));
    const AVCodec* codec = nullptr;
    const int index = av_find_best_stream(opened, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    FERRY_TRY(av::check(index, path));
    video = opened->streams[index];
    decoder.reset(avcodec_alloc_context3(codec));
    FERRY_TRY(av::check(avcodec_parameters_to_context(decoder.get(), video->codecpar), path));
    // With it FFmpeg uses NVDEC where it can. Without it, as on the CPU backend, frames come in host memory.
    if (auto device = av::createHardwareDevice(); device.ok() && decoding == Decoding::Best) {
      decoder->hw_device_ctx = device.releaseValue().release();
    }
    return av::check(avcodec_open2(decoder.get(), codec, nullptr), path);
  }

  /// Until the end, or until `use` gives false.
  ferry::Status forEachFrame(const std::function<ferry::PotentialValue<bool>(const AVFrame*)>& use) const {
    const av::UniqueAVPacket packet(av_packet_alloc());
    const av::UniqueAVFrame frame(av_frame_alloc());
    for (bool more = true; more;) {
      const int result = avcodec_receive_frame(decoder.get(), frame.get());
      if (result == AVERROR(EAGAIN)) {
        av_packet_unref(packet.get());
        const bool ended = av_read_frame(file.get(), packet.get()) < 0;
        if (ended || packet->stream_index == video->index) {
          FERRY_TRY(av::check(avcodec_send_packet(decoder.get(), ended ? nullptr : packet.get()), "decoding"));
        }
      } else if (result == AVERROR_EOF) {
        more = false;
      } else {
        FERRY_TRY(av::check(result, "decoding"));
        FERRY_TRY_ASSIGN(more, use(frame.get()));
      }
    }
    return ferry::Status::OK();
  }
};
