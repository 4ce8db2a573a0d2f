#include "io/ffmpeg/demuxer.hpp"

#include <cmath>
#include <span>

#include "io/errors.hpp"

namespace tools {
namespace {

bool isSound(const AVStream& stream) { return stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

/// A playlist or a reference would have FFmpeg open other files, or a network.
int refuseToOpen(AVFormatContext* context, AVIOContext** /*opened*/, const char* /*name*/, int /*flags*/,
                 AVDictionary** /*options*/) {
  av_log(context, AV_LOG_ERROR, "it refers to another file, and only the named one is read");
  return AVERROR(EPERM);
}

}  // namespace

ferry::PotentialValue<std::shared_ptr<Demuxer>> Demuxer::open(const std::string& path) {
  captureFfmpegLog();
  FERRY_TRY_ASSIGN(InputFile file, InputFile::open(path));
  if (file.bytesLeft() == 0) {
    return inputError(path, "it is empty");
  }
  auto demuxer = std::make_shared<Demuxer>(std::move(file));
  FERRY_TRY_ASSIGN(demuxer->bytes_, avioOver(demuxer->file_.stream(), Direction::Read));
  AVFormatContext* context = avformat_alloc_context();
  FERRY_TRY(av::checkAllocated(context, "avformat_alloc_context"));
  context->pb = demuxer->bytes_.get();
  context->io_open = refuseToOpen;
  context->protocol_whitelist = av_strdup("none");
  FERRY_TRY(explained(avformat_open_input(&context, hintFor(path).c_str(), nullptr, nullptr), path,
                      "its header is cut, damaged or not of a video or picture"));
  demuxer->context_.reset(context);
  context->opaque = &demuxer->complaint_;
  FERRY_TRY(demuxer->findVideo());
  return demuxer;
}

ferry::Status Demuxer::findVideo() {
  FERRY_TRY(explained(avformat_find_stream_info(context_.get(), nullptr), name(), "its start is damaged"));
  const int index = av_find_best_stream(context_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (index < 0) {
    return inputError(name(), "it has no video");
  }
  video_ = context_->streams[index];
  const AVRational rate = av_guess_frame_rate(context_.get(), video_, nullptr);
  frameRate_ = rate.num > 0 && rate.den > 0 ? rate : AVRational{25, 1};
  return ferry::Status::OK();
}

std::optional<std::size_t> Demuxer::estimatedFrames() const {
  const double frames = video_->nb_frames > 0
                            ? static_cast<double>(video_->nb_frames)
                            : std::round(static_cast<double>(context_->duration) / AV_TIME_BASE * av_q2d(frameRate_));
  return frames >= 1 && frames < 1e12 ? std::optional(static_cast<std::size_t>(frames)) : std::nullopt;
}

std::vector<const AVStream*> Demuxer::sound() const {
  std::vector<const AVStream*> streams;
  for (const AVStream* stream : std::span(context_->streams, context_->nb_streams)) {
    if (isSound(*stream)) {
      streams.push_back(stream);
    }
  }
  return streams;
}

ferry::Status Demuxer::sendSoundTo(SoundSink sink) {
  const SoundSink& send = sink_.emplace(std::move(sink));
  for (const av::UniqueAVPacket& packet : std::exchange(keptSound_, {})) {
    FERRY_TRY(send ? send(*packet) : ferry::Status::OK());
  }
  return ferry::Status::OK();
}

std::string Demuxer::damage() const {
  return fmt::format("it is damaged or cut near frame {}, at {:.2f} s and byte {}",
                     std::max<std::size_t>(videoPackets_, 1), lastSeconds_, lastOffsetBytes_);
}

ferry::PotentialValue<av::UniqueAVPacket> Demuxer::nextPacket() {
  av::UniqueAVPacket packet(av_packet_alloc());
  FERRY_TRY(av::checkAllocated(packet.get(), "av_packet_alloc"));
  // One that is older came from reading ahead, and its place is still to come.
  const bool hadComplaint = !complaint_.empty();
  const int result = av_read_frame(context_.get(), packet.get());
  if (!complaint_.empty() && (!hadComplaint || result < 0)) {
    return inputError(name(), "{}: {}", damage(), complaint_);
  }
  if (result == AVERROR_EOF && bytes_->error == 0) {
    // All that the AVI demuxer does about a short file is to shorten the duration that its header gives.
    const bool isShort = std::string_view(context_->iformat->name) == "avi" && video_->duration >= 0 &&
                         video_->duration < video_->nb_frames;
    return isShort ? inputError(name(), "{}: its header promises {} frames", damage(), video_->nb_frames)
                   : ferry::PotentialValue(av::UniqueAVPacket());
  }
  FERRY_TRY(result < 0 ? explained(result == AVERROR_EOF ? bytes_->error : result, name(), damage())
                       : ferry::Status::OK());
  if (context_->start_time != AV_NOPTS_VALUE) {
    const std::int64_t start =
        av_rescale_q(context_->start_time, {1, AV_TIME_BASE}, context_->streams[packet->stream_index]->time_base);
    for (std::int64_t* time : {&packet->pts, &packet->dts}) {
      *time = *time != AV_NOPTS_VALUE ? av_sat_sub64(*time, start) : *time;
    }
  }
  return packet;
}

bool Demuxer::isWanted(const AVPacket& packet) const {
  if (packet.stream_index == video_->index) {
    // A capture may begin between two key frames.
    return videoPackets_ > 0 || (packet.flags & AV_PKT_FLAG_KEY) != 0 ||
           (context_->iformat->flags & AVFMT_TS_DISCONT) == 0;
  }
  // Of sound that was trimmed away, a decoder needs only the last packet.
  const bool isTrimmed = packet.pts != AV_NOPTS_VALUE && av_sat_add64(packet.pts, 2 * packet.duration) < 0;
  return isSound(*context_->streams[packet.stream_index]) && !isTrimmed;
}

ferry::PotentialValue<av::UniqueAVPacket> Demuxer::nextVideoPacket() {
  while (true) {
    FERRY_TRY_ASSIGN(av::UniqueAVPacket packet, nextPacket());
    if (!packet) {
      return packet;
    }
    const bool isVideo = packet->stream_index == video_->index;
    if (!isWanted(*packet)) {
      continue;
    }
    lastOffsetBytes_ = std::max(lastOffsetBytes_, packet->pos);
    if (isVideo) {
      ++videoPackets_;
      lastSeconds_ = packet->pts != AV_NOPTS_VALUE ? static_cast<double>(packet->pts) * av_q2d(video_->time_base)
                                                   : static_cast<double>(videoPackets_ - 1) / av_q2d(frameRate_);
    }
    if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0) {
      return inputError(name(), "{}: a packet is incomplete", damage());
    }
    if (isVideo) {
      return packet;
    }
    if (!sink_) {
      keptSound_.push_back(std::move(packet));
    } else if (*sink_) {
      FERRY_TRY((*sink_)(*packet));
    }
  }
}

}  // namespace tools
