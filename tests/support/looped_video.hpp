#pragma once

#include <vector>

#include "../../docs/examples/video/video_file.hpp"

namespace ferry::test {

/// A short clip without end. Seeking back would flush the decoder, and NVDEC then starts anew, which takes long.
class LoopedVideo {
 public:
  Status open(const std::string& path) {
    FERRY_TRY(clip_.open(path));
    for (av::UniqueAVPacket packet(av_packet_alloc()); av_read_frame(clip_.file.get(), packet.get()) >= 0;) {
      if (packet->stream_index == clip_.video->index) {
        packets_.emplace_back(av_packet_clone(packet.get()));
      }
      av_packet_unref(packet.get());
    }
    return av::check(packets_.empty() ? AVERROR_INVALIDDATA : 0, path);
  }

  /// The frames of one loop.
  std::size_t length() const { return packets_.size(); }
  bool usesHardware() const { return clip_.decoder->hw_device_ctx != nullptr; }

  Status decode(std::size_t frames, const std::function<Status(const AVFrame*)>& use) {
    const av::UniqueAVFrame frame(av_frame_alloc());
    while (frames > 0) {
      const int result = avcodec_receive_frame(clip_.decoder.get(), frame.get());
      if (result == AVERROR(EAGAIN)) {
        FERRY_TRY(av::check(avcodec_send_packet(clip_.decoder.get(), packets_[sent_++ % length()].get()), "decoding"));
      } else {
        FERRY_TRY(av::check(result, "decoding"));
        FERRY_TRY(use(frame.get()));
        --frames;
      }
    }
    return Status::OK();
  }

 private:
  VideoFile clip_;
  std::vector<av::UniqueAVPacket> packets_;
  std::size_t sent_ = 0;
};

}  // namespace ferry::test
