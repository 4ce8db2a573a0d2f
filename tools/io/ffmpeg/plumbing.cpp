#include "io/ffmpeg/plumbing.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <mutex>
#include <utility>

#include "io/container.hpp"
#include "io/decoder.hpp"
#include "io/errors.hpp"

namespace tools {
namespace {

// Codecs log from their own threads.
std::mutex complaintMutex;
std::array<char, 256> lastComplaint{};

void logComplaint(void* source, int level, const char* format, va_list values) {
  if (level > AV_LOG_ERROR) {
    return;
  }
  const std::lock_guard lock(complaintMutex);
  int withPrefix = 0;
  av_log_format_line2(nullptr, level, format, values, lastComplaint.data(), lastComplaint.size(), &withPrefix);
  // It may quote the file, and must not steer a terminal.
  std::ranges::replace_if(lastComplaint, [](char c) { return c != 0 && (c < ' ' || c > '~'); }, ' ');
  for (std::size_t end = std::string_view(lastComplaint.data()).size(); end > 0 && lastComplaint[end - 1] == ' ';) {
    lastComplaint[--end] = 0;
  }
  if (source != nullptr && *static_cast<const AVClass**>(source) == avformat_get_class()) {
    auto* const first = static_cast<std::string*>(static_cast<AVFormatContext*>(source)->opaque);
    if (first != nullptr && first->empty()) {
      *first = lastComplaint.data();
    }
  }
}

int readBytes(void* opaque, std::uint8_t* into, int count) {
  auto* const file = static_cast<std::FILE*>(opaque);
  const std::size_t read = std::fread(into, 1, static_cast<std::size_t>(count), file);
  if (read > 0) {
    return static_cast<int>(read);
  }
  return std::ferror(file) != 0 ? AVERROR(errno) : AVERROR_EOF;
}

std::int64_t seekTo(void* opaque, std::int64_t offset, int whence) {
  auto* const file = static_cast<std::FILE*>(opaque);
  if ((whence & AVSEEK_SIZE) != 0) {
    struct stat status{};
    return fstat(fileno(file), &status) == 0 ? status.st_size : AVERROR(errno);
  }
  return fseeko(file, offset, whence & ~AVSEEK_FORCE) == 0 ? ftello(file) : AVERROR(errno);
}

}  // namespace

bool hasFfmpeg() { return true; }

void captureFfmpegLog() { av_log_set_callback(logComplaint); }

ferry::Status explained(int result, std::string_view file, std::string_view what) {
  if (result >= 0) {
    return ferry::Status::OK();
  }
  const std::lock_guard lock(complaintMutex);
  const std::string_view complaint = lastComplaint.data();
  return inputError(file, "{}{}", av::check(result, what).getErrorMessage(),
                    complaint.empty() ? "" : fmt::format(" ({})", complaint));
}

void FreeAVIO::operator()(AVIOContext* context) const {
  av_free(context->buffer);
  avio_context_free(&context);
}

ferry::PotentialValue<UniqueAVIO> avioOver(std::FILE* file, Direction direction) {
  constexpr int kBufferBytes = 1 << 16;
  // The bytes are const from FFmpeg 7 on.
  const auto writeBytes = [](void* opaque, auto* from, int count) {
    const auto bytes = static_cast<std::size_t>(count);
    return std::fwrite(from, 1, bytes, static_cast<std::FILE*>(opaque)) == bytes ? count : AVERROR(errno);
  };
  struct stat status{};
  const bool seeks = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
  auto* const buffer = static_cast<unsigned char*>(av_malloc(kBufferBytes));
  FERRY_TRY(av::checkAllocated(buffer, "av_malloc"));
  const bool writes = direction == Direction::Write;
  UniqueAVIO context(avio_alloc_context(buffer, kBufferBytes, writes ? 1 : 0, file, writes ? nullptr : readBytes,
                                        writeBytes, seeks ? seekTo : nullptr));
  FERRY_TRY(av::checkAllocated(context.get(), "avio_alloc_context"));
  return context;
}

std::string hintFor(const std::string& path) {
  std::string extension = extensionOf(path);
  std::erase_if(extension, [](unsigned char c) { return std::isalnum(c) == 0; });
  return "file." + extension;
}

std::vector<AVPixelFormat> sharedFormats(const AVPixelFormat* listed) {
  std::vector<AVPixelFormat> shared;
  for (const ferry::PixelFormatInfo& info : ferry::pixelFormats()) {
    const ferry::PotentialValue<AVPixelFormat> format = av::toAVPixelFormat(info.format);
    if (!format.ok() || info.model == ferry::ColourModel::Bayer) {
      continue;
    }
    const AVPixelFormat* found = listed;
    while (found != nullptr && *found != AV_PIX_FMT_NONE && *found != format.value()) {
      ++found;
    }
    if (found == nullptr || *found != AV_PIX_FMT_NONE) {
      shared.push_back(format.value());
    }
  }
  shared.push_back(AV_PIX_FMT_NONE);
  return shared;
}

AVPixelFormat nearestAmong(const std::vector<AVPixelFormat>& formats, AVPixelFormat source) {
  const bool hasAlpha = (av_pix_fmt_desc_get(source)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  return avcodec_find_best_pix_fmt_of_list(formats.data(), source, hasAlpha ? 1 : 0, nullptr);
}

}  // namespace tools
