#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/ffmpeg/plumbing.hpp"
#include "io/input_file.hpp"

namespace tools {

/// The packets of a file's main video, and on the side those of its sound. Times start where the file does.
class Demuxer {
 public:
  using SoundSink = std::function<ferry::Status(AVPacket& packet)>;

  static ferry::PotentialValue<std::shared_ptr<Demuxer>> open(const std::string& path);
  explicit Demuxer(InputFile file) : file_(std::move(file)) {}

  const std::string& name() const { return file_.name(); }
  AVFormatContext& file() const { return *context_; }
  AVStream& video() const { return *video_; }
  AVRational frameRate() const { return frameRate_; }
  std::optional<std::size_t> estimatedFrames() const;
  std::vector<const AVStream*> sound() const;

  /// Sound is kept until one of these two is called.
  ferry::Status sendSoundTo(SoundSink sink);
  ferry::Status dropSoundUnlessSent() { return sink_ ? ferry::Status::OK() : sendSoundTo({}); }
  /// Null at the end.
  ferry::PotentialValue<av::UniqueAVPacket> nextVideoPacket();
  /// The start of a message about damage at the last packet.
  std::string damage() const;

 private:
  ferry::Status findVideo();
  bool isWanted(const AVPacket& packet) const;
  ferry::PotentialValue<av::UniqueAVPacket> nextPacket();

  InputFile file_;
  UniqueAVIO bytes_;
  /// Some demuxers only log that a file is cut or damaged, and then carry on.
  std::string complaint_;
  av::UniqueAVInput context_;
  AVStream* video_ = nullptr;
  AVRational frameRate_{};
  std::optional<SoundSink> sink_;
  std::vector<av::UniqueAVPacket> keptSound_;
  std::size_t videoPackets_ = 0;
  std::int64_t lastOffsetBytes_ = 0;
  double lastSeconds_ = 0;
};

}  // namespace tools
