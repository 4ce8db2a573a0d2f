#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <ferry/ffmpeg.hpp>

namespace tools {

namespace av = ferry::ffmpeg;

/// Keeps FFmpeg off standard error. A demuxer whose `opaque` is a std::string gets its first complaint there.
void captureFfmpegLog();

/// Success for a result that is not negative. A failure has FFmpeg's last complaint, which says more than its code.
ferry::Status explained(int result, std::string_view file, std::string_view what);

struct FreeAVIO {
  void operator()(AVIOContext* context) const;
};
using UniqueAVIO = std::unique_ptr<AVIOContext, FreeAVIO>;

enum class Direction : bool { Read, Write };

/// FFmpeg never gets a name that it could take for a URL, a pattern or a protocol: only an open file.
ferry::PotentialValue<UniqueAVIO> avioOver(std::FILE* file, Direction direction);
/// A name that has only the path's extension, for FFmpeg to guess a format from.
std::string hintFor(const std::string& path);

/// Of those that FFmpeg lists up to AV_PIX_FMT_NONE, or of all, the ones that Ferry has. The result ends in the same
/// way.
std::vector<AVPixelFormat> sharedFormats(const AVPixelFormat* listed = nullptr);
/// The one of such a list that loses least.
AVPixelFormat nearestAmong(const std::vector<AVPixelFormat>& formats, AVPixelFormat source);

}  // namespace tools
