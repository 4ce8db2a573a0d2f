#include "io/decoder.hpp"

#include <cmath>
#include <deque>

extern "C" {
#include <libswscale/swscale.h>
}

#include "io/errors.hpp"
#include "io/ffmpeg/demuxer.hpp"

namespace tools {
namespace {

/// NVDEC is for the codecs whose standards fix every bit, so that all backends start from the same pixels.
bool suitsNvdec(const AVCodec& codec) {
  constexpr std::array kExact{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1};
  for (int index = 0; const AVCodecHWConfig* const config = avcodec_get_hw_config(&codec, index); ++index) {
    if (config->device_type == AV_HWDEVICE_TYPE_CUDA) {
      return std::ranges::count(kExact, codec.id) > 0;
    }
  }
  return false;
}

/// FFmpeg goes back to software by itself if the GPU refuses the stream.
ferry::PotentialValue<av::UniqueAVCodecContext> openDecoder(const Demuxer& demuxer) {
  const AVCodecParameters& stored = *demuxer.video().codecpar;
  const AVCodec* const codec = avcodec_find_decoder(stored.codec_id);
  if (codec == nullptr) {
    return inputError(demuxer.name(), "this FFmpeg cannot decode its {} video", avcodec_get_name(stored.codec_id));
  }
  av::UniqueAVCodecContext context(avcodec_alloc_context3(codec));
  FERRY_TRY(av::checkAllocated(context.get(), "avcodec_alloc_context3"));
  FERRY_TRY(explained(avcodec_parameters_to_context(context.get(), &stored), demuxer.name(), "its header is damaged"));
  context->pkt_timebase = demuxer.video().time_base;
  context->flags |= AV_CODEC_FLAG_UNALIGNED;
  // JPEG's decoder marks no frame as damaged. With this flag others refuse sound files, or abort on damaged ones.
  context->err_recognition |= codec->id == AV_CODEC_ID_MJPEG ? AV_EF_EXPLODE : 0;
  context->max_pixels = kMaxVideoPixels;
  context->thread_count = 0;
  // NVDEC hides a cut, and a bare stream has no container that would show it.
  const bool isBare = std::string_view(demuxer.file().iformat->name) == avcodec_get_name(codec->id);
  if (!isBare && suitsNvdec(*codec)) {
    if (ferry::PotentialValue<av::UniqueAVBuffer> device = av::createHardwareDevice(); device.ok()) {
      context->hw_device_ctx = device.releaseValue().release();
      // NVDEC has at most 32 surfaces, and each thread and each frame in flight takes one.
      context->thread_count = 2;
      context->extra_hw_frames = 6;
    }
  }
  FERRY_TRY(explained(avcodec_open2(context.get(), codec, nullptr), demuxer.name(), "its video cannot be decoded"));
  return context;
}

/// For the formats that Ferry lacks, such as palettes and 4:1:1. Matrix and range stay.
ferry::PotentialValue<av::UniqueAVFrame> inSharedFormat(av::UniqueAVFrame frame, const std::string& file) {
  const auto format = static_cast<AVPixelFormat>(frame->format);
  if (frame->hw_frames_ctx != nullptr || av::fromAVPixelFormat(format).ok()) {
    return frame;
  }
  static const std::vector<AVPixelFormat> kShared = sharedFormats();
  av::UniqueAVFrame result(av_frame_alloc());
  FERRY_TRY(av::checkAllocated(result.get(), "av_frame_alloc"));
  result->format = nearestAmong(kShared, format);
  result->width = frame->width;
  result->height = frame->height;
  const std::unique_ptr<SwsContext, void (*)(SwsContext*)> scaler(
      sws_getContext(frame->width, frame->height, format, frame->width, frame->height,
                     static_cast<AVPixelFormat>(result->format),
                     SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_FULL_CHR_H_INT, nullptr, nullptr, nullptr),
      sws_freeContext);
  if (!scaler) {
    return inputError(file, "its pixel format {} cannot be read", av_get_pix_fmt_name(format));
  }
  const int full = frame->color_range == AVCOL_RANGE_JPEG ? 1 : 0;
  const int* const matrix = sws_getCoefficients(frame->colorspace);
  sws_setColorspaceDetails(scaler.get(), matrix, full, matrix, full, 0, 1 << 16, 1 << 16);
  FERRY_TRY(av::check(av_frame_get_buffer(result.get(), 0), "av_frame_get_buffer"));
  FERRY_TRY(av::check(av_frame_copy_props(result.get(), frame.get()), "av_frame_copy_props"));
  FERRY_TRY(
      explained(sws_scale(scaler.get(), frame->data, frame->linesize, 0, frame->height, result->data, result->linesize),
                file, "a frame cannot be unpacked"));
  return result;
}

/// A guess must not change with the size, in mid-stream.
ferry::ColourTags withGuessesFrom(const ferry::ColourTags& first, const av::IncomingFrame& frame) {
  const av::Guessed& guessed = frame.facts().guessed;
  ferry::ColourTags tags = frame.spec().colour;
  tags.matrix = guessed.matrix ? first.matrix : tags.matrix;
  tags.primaries = guessed.primaries ? first.primaries : tags.primaries;
  tags.scan = ferry::Scan::Progressive;
  return tags;
}

}  // namespace

struct Decoder::State {
  std::shared_ptr<Demuxer> demuxer;
  av::UniqueAVCodecContext codec;
  /// The first two frames, which tell a still from a video.
  std::deque<av::UniqueAVFrame> ahead{};
  double firstShape = 0;
  std::int64_t nextStart = 0;

  /// Null at the end.
  ferry::PotentialValue<av::UniqueAVFrame> decode() const {
    av::UniqueAVFrame frame(av_frame_alloc());
    FERRY_TRY(av::checkAllocated(frame.get(), "av_frame_alloc"));
    int result = 0;
    while ((result = avcodec_receive_frame(codec.get(), frame.get())) == AVERROR(EAGAIN)) {
      FERRY_TRY_ASSIGN(const av::UniqueAVPacket packet, demuxer->nextVideoPacket());
      // An empty one would end the stream.
      if (result = packet && packet->size == 0 ? 0 : avcodec_send_packet(codec.get(), packet.get()); result < 0) {
        break;
      }
    }
    if (result == AVERROR_EOF) {
      return av::UniqueAVFrame();
    }
    if (result < 0 || frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
      return explained(result < 0 ? result : AVERROR_INVALIDDATA, demuxer->name(), demuxer->damage());
    }
    FERRY_TRY(checkVideoSize(demuxer->name(), static_cast<std::size_t>(frame->width),
                             static_cast<std::size_t>(frame->height)));
    return inSharedFormat(std::move(frame), demuxer->name());
  }

  AVRational aspectOf(AVFrame& frame) const {
    const AVRational aspect = av_guess_sample_aspect_ratio(&demuxer->file(), &demuxer->video(), &frame);
    return aspect.num > 0 && aspect.den > 0 ? aspect : AVRational{1, 1};
  }

  double shapeOf(AVFrame& frame) const { return av_q2d(aspectOf(frame)) * frame.width / frame.height; }

  /// Frames that have no time, as in a bare H.264 stream, follow each other.
  Showing showingOf(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
    const std::int64_t stated = frame.duration;
#else
    const std::int64_t stated = frame.pkt_duration;
#endif
    const std::int64_t duration =
        stated > 0 ? stated : av_rescale_q(1, av_inv_q(demuxer->frameRate()), demuxer->video().time_base);
    const std::int64_t start = frame.best_effort_timestamp != AV_NOPTS_VALUE ? frame.best_effort_timestamp : nextStart;
    nextStart = av_sat_add64(start, duration);
    return {Ticks{start}, Ticks{duration}};
  }

  ferry::PotentialValue<VideoFacts> factsOf(AVFrame& first) {
    const ferry::PotentialValue<av::Description> described = av::describeFrame(first);
    if (!described.ok()) {
      return inputError(demuxer->name(), "{}", described.status().toString());
    }
    const auto& [spec, said] = described.value();
    VideoFacts facts{spec, said.orientation, said.tone};
    if (first.hw_frames_ctx != nullptr) {
      // What is written must not depend on who decodes.
      const ferry::PotentialValue<ferry::FormatName> software = av::fromAVPixelFormat(codec->sw_pix_fmt);
      facts.stored.format = software.ok() ? software.value().format : spec.format;
    }
    if (facts.orientation == ferry::Orientation::Upright) {
      facts.orientation = av::orientationOf(demuxer->video());
    }
    const AVRational aspect = aspectOf(first);
    facts.tags.frameRate = fmt::format("{}:{}", demuxer->frameRate().num, demuxer->frameRate().den);
    facts.tags.scanTags = fmt::format(" I{} A{}:{}", "ptb"[static_cast<int>(said.fields)], aspect.num, aspect.den);
    facts.frames = demuxer->estimatedFrames();
    facts.isStill = ahead.size() == 1;
    facts.hasSound = !demuxer->sound().empty();
    facts.namesMatrix = !said.guessed.matrix;
    facts.namesRange = !said.guessed.range;
    firstShape = shapeOf(first);
    return facts;
  }
};

ferry::PotentialValue<Decoder> Decoder::open(const std::string& path) {
  Decoder decoder;
  FERRY_TRY_ASSIGN(decoder.demuxer_, Demuxer::open(path));
  FERRY_TRY_ASSIGN(av::UniqueAVCodecContext codec, openDecoder(*decoder.demuxer_));
  decoder.state_ = std::make_shared<State>(State{decoder.demuxer_, std::move(codec)});
  State& state = *decoder.state_;
  while (state.ahead.size() < 2) {
    FERRY_TRY_ASSIGN(av::UniqueAVFrame frame, state.decode());
    if (!frame) {
      break;
    }
    state.ahead.push_back(std::move(frame));
  }
  if (state.ahead.empty()) {
    return inputError(path, "it has no frames");
  }
  FERRY_TRY_ASSIGN(decoder.facts_, state.factsOf(*state.ahead.front()));
  return decoder;
}

ferry::PotentialValue<std::optional<DecodedFrame>> Decoder::next(ferry::Stream stream) {
  State& state = *state_;
  FERRY_TRY(demuxer_->dropSoundUnlessSent());
  av::UniqueAVFrame frame;
  if (state.ahead.empty()) {
    FERRY_TRY_ASSIGN(frame, state.decode());
  } else {
    frame = std::move(state.ahead.front());
    state.ahead.pop_front();
  }
  if (!frame) {
    return std::optional<DecodedFrame>();
  }
  FERRY_TRY_ASSIGN(av::IncomingFrame incoming, av::fromAVFrame(frame.get(), stream, demuxer_->name()));
  const ferry::ConstFrame picture = incoming.view().tagged(withGuessesFrom(facts_.stored.colour, incoming));
  const bool keepsShape = std::abs(state.shapeOf(*frame) / state.firstShape - 1) < 0.02;
  return std::optional(DecodedFrame{std::move(incoming), picture,
                                    keepsShape ? ferry::Fit::Stretch : ferry::Fit::Letterbox, state.showingOf(*frame)});
}

}  // namespace tools
