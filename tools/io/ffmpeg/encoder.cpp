#include "io/encoder.hpp"

#include <map>

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/parseutils.h>
}

#include "io/container.hpp"
#include "io/errors.hpp"
#include "io/ffmpeg/choose_encoder.hpp"
#include "io/ffmpeg/demuxer.hpp"

namespace tools {
namespace {

AVRational frameRateOf(const Y4mHeader& tags) {
  AVRational rate{};
  const bool known = av_parse_ratio(&rate, tags.frameRate.c_str(), INT_MAX, 0, nullptr) >= 0;
  return known && rate.num > 0 && rate.den > 0 ? rate : AVRational{25, 1};
}

av::FieldOrder fieldOrderOf(const Y4mHeader& tags) {
  if (tags.scanTags.find(" It") != std::string::npos) {
    return av::FieldOrder::TopFirst;
  }
  return tags.scanTags.find(" Ib") != std::string::npos ? av::FieldOrder::BottomFirst : av::FieldOrder::Progressive;
}

/// These count time in frames, or take only a coarse clock.
bool needsEvenFrames(const AVOutputFormat& muxer, const AVCodec& codec) {
  constexpr std::array kCodecs{AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4, AV_CODEC_ID_THEORA};
  constexpr auto kMuxers = std::to_array<std::string_view>({"avi", "mxf", "dv"});
  return std::ranges::count(kCodecs, codec.id) > 0 || std::ranges::count(kMuxers, muxer.name) > 0;
}

bool mayHoldSound(const AVOutputFormat& muxer, AVCodecID kind) {
  // This muxer takes anything, and writes what it does not know as data that nothing plays.
  if (std::string_view(muxer.name) == "mpegts") {
    constexpr std::array kKnown{AV_CODEC_ID_MP2,  AV_CODEC_ID_MP3,  AV_CODEC_ID_AAC, AV_CODEC_ID_AAC_LATM,
                                AV_CODEC_ID_AC3,  AV_CODEC_ID_EAC3, AV_CODEC_ID_DTS, AV_CODEC_ID_TRUEHD,
                                AV_CODEC_ID_OPUS, AV_CODEC_ID_S302M};
    return std::ranges::count(kKnown, kind) > 0;
  }
  return avformat_query_codec(&muxer, kind, FF_COMPLIANCE_NORMAL) != 0;
}

/// Where FFmpeg's default is a bit rate that suits a thumbnail, it takes a constant quality instead.
ferry::Status setOptions(AVCodecContext& context, const std::vector<std::string>& options) {
  const auto set = [&](const char* key, const char* value) {
    return av_opt_set(&context, key, value, AV_OPT_SEARCH_CHILDREN);
  };
  const auto gives = [&](std::string_view start) {
    return std::ranges::any_of(options, [&](const std::string& option) { return option.starts_with(start); });
  };
  if (context.bit_rate > 0 && !gives("b=")) {
    constexpr int kFineQuantiser = 2;
    constexpr int kGoodTheora = 8;
    context.flags |= AV_CODEC_FLAG_QSCALE;
    context.global_quality = (context.codec_id == AV_CODEC_ID_THEORA ? kGoodTheora : kFineQuantiser) * FF_QP2LAMBDA;
  }
  set("x265-params", "log-level=error");
  for (const std::string& option : options) {
    const std::size_t sign = option.find('=');
    if (sign == std::string::npos) {
      return inputError("--codec-option", "'{}' is not like crf=18", option);
    }
    FERRY_TRY(explained(set(option.substr(0, sign).c_str(), option.substr(sign + 1).c_str()), "--codec-option",
                        fmt::format("{} does not take '{}'", context.codec->name, option)));
  }
  return ferry::Status::OK();
}

}  // namespace

struct Encoder::State {
  std::string path;
  UniqueAVIO bytes{};
  std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)> file{nullptr, avformat_free_context};
  av::UniqueAVCodecContext codec{};
  ferry::UniqueStream stream{};
  av::FieldOrder fields{};
  AVRational sourceClock{};
  /// In the codec's time base.
  std::optional<std::int64_t> lastTime{};
  /// By their times, of the frames that are in the encoder, which does not pass them on.
  std::map<std::int64_t, std::int64_t> durations{};
  /// By the source's index, the time base there and the stream here.
  std::map<int, std::pair<AVRational, AVStream*>> sound{};

  std::int64_t frameTicks() const {
    return std::max<std::int64_t>(av_rescale_q(1, av_inv_q(codec->framerate), codec->time_base), 1);
  }

  ferry::Status openCodec(const Encoding& encoding, const ferry::FrameSpec& spec, const Y4mHeader& tags,
                          const Demuxer* source) {
    const AVCodec* const encoder = avcodec_find_encoder_by_name(encoding.choice.codec.c_str());
    codec.reset(avcodec_alloc_context3(encoder));
    FERRY_TRY(av::checkAllocated(codec.get(), "avcodec_alloc_context3"));
    FERRY_TRY_ASSIGN(codec->pix_fmt, av::toAVPixelFormat(spec.format));
    av::setSizeAndTags(*codec, spec);
    codec->framerate = frameRateOf(tags);
    sourceClock = source != nullptr ? source->video().time_base : av_inv_q(codec->framerate);
    codec->time_base = needsEvenFrames(*file->oformat, *encoder) ? av_inv_q(codec->framerate) : sourceClock;
    if (const auto [across, down] = tags.aspect(); across > 0) {
      codec->sample_aspect_ratio = av_d2q(across / down, UINT16_MAX);
    }
    fields = encoding.isStill ? av::FieldOrder::Progressive : fieldOrderOf(tags);
    if (fields != av::FieldOrder::Progressive) {
      codec->field_order = fields == av::FieldOrder::TopFirst ? AV_FIELD_TT : AV_FIELD_BB;
      const bool codesFields = encoder->id == AV_CODEC_ID_H264 || encoder->id == AV_CODEC_ID_MPEG2VIDEO;
      codec->flags |= codesFields ? AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME : 0;
    }
    codec->flags |= (file->oformat->flags & AVFMT_GLOBALHEADER) != 0 ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
    codec->thread_count = 0;
    FERRY_TRY(setOptions(*codec, encoding.choice.options));
    return explained(avcodec_open2(codec.get(), encoder, nullptr), path,
                     fmt::format("{} cannot encode {}x{} {}", encoder->name, spec.width, spec.height,
                                 ferry::describe(spec.format).name));
  }

  ferry::Status addVideo() const {
    AVStream* const video = avformat_new_stream(file.get(), nullptr);
    FERRY_TRY(av::checkAllocated(video, "avformat_new_stream"));
    FERRY_TRY(av::check(avcodec_parameters_from_context(video->codecpar, codec.get()), "the video's parameters"));
    video->time_base = codec->time_base;
    video->avg_frame_rate = codec->framerate;
    video->sample_aspect_ratio = codec->sample_aspect_ratio;
    // Apple's players take no other name for HEVC.
    constexpr unsigned kAppleHevc = MKTAG('h', 'v', 'c', '1');
    if (codec->codec_id == AV_CODEC_ID_HEVC &&
        av_codec_get_id(file->oformat->codec_tag, kAppleHevc) == AV_CODEC_ID_HEVC) {
      video->codecpar->codec_tag = kAppleHevc;
    }
    return ferry::Status::OK();
  }

  ferry::Status addSound(const AVStream& source) {
    const AVCodecID kind = source.codecpar->codec_id;
    if (!mayHoldSound(*file->oformat, kind)) {
      return inputError(path, "a {} file cannot hold the input's {} sound; write .mkv, or pass --no-sound",
                        extensionOf(path), avcodec_get_name(kind));
    }
    AVStream* const copy = avformat_new_stream(file.get(), nullptr);
    FERRY_TRY(av::checkAllocated(copy, "avformat_new_stream"));
    FERRY_TRY(av::check(avcodec_parameters_copy(copy->codecpar, source.codecpar), "the sound's parameters"));
    copy->codecpar->codec_tag = 0;
    copy->time_base = source.time_base;
    copy->disposition = source.disposition;
    av_dict_copy(&copy->metadata, source.metadata, 0);
    sound[source.index] = {source.time_base, copy};
    return ferry::Status::OK();
  }

  ferry::Status writePacket(AVPacket& packet, AVRational clock, const AVStream& into) const {
    av_packet_rescale_ts(&packet, clock, into.time_base);
    packet.stream_index = into.index;
    packet.pos = -1;
    return explained(av_interleaved_write_frame(file.get(), &packet), path, "cannot write");
  }

  /// Without a frame it ends the video.
  ferry::Status encode(const AVFrame* frame) {
    const av::UniqueAVPacket packet(av_packet_alloc());
    FERRY_TRY(av::checkAllocated(packet.get(), "av_packet_alloc"));
    int result = avcodec_send_frame(codec.get(), frame);
    while (result >= 0 && (result = avcodec_receive_packet(codec.get(), packet.get())) >= 0) {
      // Without one, the last frame is not shown.
      const auto known = durations.extract(packet->pts);
      packet->duration = known.empty() || known.mapped() <= 0 ? frameTicks() : known.mapped();
      FERRY_TRY(writePacket(*packet, codec->time_base, *file->streams[0]));
    }
    return explained(result == AVERROR(EAGAIN) || result == AVERROR_EOF ? 0 : result, path, "cannot encode");
  }
};

ferry::PotentialValue<Encoder> Encoder::create(std::FILE* file, const std::string& path, const Encoding& encoding,
                                               const ferry::FrameSpec& spec, const Y4mHeader& tags, Decoder* source) {
  Encoder encoder;
  encoder.state_ = std::make_shared<State>(State{path});
  State& state = *encoder.state_;
  FERRY_TRY_ASSIGN(state.stream, ferry::UniqueStream::create({.name = "encoder"}));
  FERRY_TRY_ASSIGN(const AVOutputFormat* const muxer, muxerFor(path));
  FERRY_TRY_ASSIGN(state.bytes, avioOver(file, Direction::Write));
  AVFormatContext* context = nullptr;
  FERRY_TRY(av::check(avformat_alloc_output_context2(&context, muxer, nullptr, nullptr), "the muxer"));
  state.file.reset(context);
  context->pb = state.bytes.get();
  Demuxer* const demuxer = source != nullptr ? &source->demuxer() : nullptr;
  FERRY_TRY(state.openCodec(encoding, spec, tags, demuxer));
  FERRY_TRY(state.addVideo());
  if (demuxer != nullptr && encoding.holdsSound && encoding.choice.copiesSound) {
    for (const AVStream* sound : demuxer->sound()) {
      FERRY_TRY(state.addSound(*sound));
    }
  }
  FERRY_TRY(
      explained(avformat_write_header(context, nullptr), path,
                state.sound.empty() ? "cannot start it" : "cannot start it with the input's sound; see --no-sound"));
  if (demuxer != nullptr) {
    FERRY_TRY(demuxer->sendSoundTo([kept = encoder.state_](AVPacket& packet) {
      const auto found = kept->sound.find(packet.stream_index);
      return found != kept->sound.end() ? kept->writePacket(packet, found->second.first, *found->second.second)
                                        : ferry::Status::OK();
    }));
  }
  return encoder;
}

ferry::Status Encoder::writeFrame(const ferry::ConstFrame& frame, std::optional<Showing> time) {
  State& state = *state_;
  FERRY_TRY_ASSIGN(const av::UniqueAVFrame picture, av::toAVFrame(frame, state.stream));
  const std::int64_t following = state.lastTime ? av_sat_add64(*state.lastTime, state.frameTicks()) : 0;
  const auto rescaled = [&](Ticks ticks) {
    return av_rescale_q(static_cast<std::int64_t>(ticks), state.sourceClock, state.codec->time_base);
  };
  picture->pts = time ? rescaled(time->start) : following;
  if (state.lastTime && picture->pts <= *state.lastTime) {
    picture->pts = following;
  }
  state.lastTime = picture->pts;
  state.durations[picture->pts] = time ? rescaled(time->duration) : 0;
  picture->sample_aspect_ratio = state.codec->sample_aspect_ratio;
  picture->quality = state.codec->global_quality;
  av::setFieldOrder(*picture, state.fields);
  return state.encode(picture.get());
}

ferry::Status Encoder::finish() {
  FERRY_TRY(state_->encode(nullptr));
  return explained(av_write_trailer(state_->file.get()), state_->path, "cannot write");
}

}  // namespace tools
