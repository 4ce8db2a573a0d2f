#include "io/container.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace tools {
namespace {

constexpr auto kForeignExtensions = std::to_array<std::string_view>(
    {// Video containers
     ".3g2", ".3gp", ".asf", ".avi", ".flv", ".ivf", ".m2ts", ".m3u8", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg",
     ".mts", ".mxf", ".nut", ".ogg", ".ogv", ".qt", ".ts", ".vob", ".webm", ".wmv",
     // Compressed video
     ".264", ".265", ".266", ".av1", ".avc", ".dv", ".h264", ".h265", ".h266", ".hevc", ".m2v", ".mjpeg", ".mjpg",
     ".obu", ".vp8", ".vp9", ".vvc",
     // Pictures
     ".apng", ".avif", ".bmp", ".dds", ".dng", ".dpx", ".exr", ".gif", ".heic", ".heif", ".ico", ".j2k", ".jfif",
     ".jp2", ".jpeg", ".jpg", ".jxl", ".ktx", ".ktx2", ".pam", ".pbm", ".pcx", ".pfm", ".pgm", ".pnm", ".ppm", ".psd",
     ".qoi", ".svg", ".tga", ".tif", ".tiff", ".webp",
     // Archives
     ".7z", ".bz2", ".gz", ".lz4", ".tar", ".tgz", ".xz", ".zip", ".zst",
     // Other data
     ".csv", ".flo", ".h5", ".json", ".mp3", ".npy", ".npz", ".pdf", ".wav"});

/// They promise samples with no header, in whichever pixel format.
constexpr auto kRawExtensions = std::to_array<std::string_view>({".bgr", ".raw", ".rgb", ".yuv"});

}  // namespace

std::optional<ferry::PixelFormat> formatNamedBy(const std::string& extension) {
  if (extension.empty()) {
    return std::nullopt;
  }
  const ferry::PotentialValue<ferry::PixelFormat> format = ferry::parsePixelFormat(extension.substr(1));
  return format.ok() ? std::optional(format.value()) : std::nullopt;
}

std::string extensionOf(const std::string& path) { return inLowerCase(std::filesystem::path(path).extension()); }

Container containerOf(const std::string& path) {
  const std::string extension = extensionOf(path);
  if (path == "-" || extension == ".y4m") {
    return Container::Y4m;
  }
  if (std::ranges::count(kForeignExtensions, extension) > 0) {
    return Container::Unsupported;
  }
  return extension == ".png" ? Container::Png : Container::Raw;
}

ferry::Status checkY4mName(const std::string& path) {
  const std::string extension = extensionOf(path);
  const Container container = containerOf(path);
  const bool promisesRaw = std::ranges::count(kRawExtensions, extension) > 0 || formatNamedBy(extension);
  if (promisesRaw || container == Container::Png || container == Container::Unsupported) {
    return inputError(path, "its name promises a {} file, but the output is Y4M; name it .y4m, or pipe -o - into {}",
                      extension, container == Container::Unsupported ? "ffmpeg" : "ferry-convert");
  }
  return ferry::Status::OK();
}

ferry::Status checkRawName(const std::string& path, ferry::PixelFormat format) {
  const std::string_view written = ferry::describe(format).name;
  const std::string_view promised = ferry::describe(formatNamedBy(extensionOf(path)).value_or(format)).name;
  // An extension need not give the depth: .gray suits gray16le, and .rgba suits rgba64le.
  if (!written.starts_with(promised)) {
    return inputError(path, "its name promises {}, but the output is {}", promised, written);
  }
  return ferry::Status::OK();
}

}  // namespace tools
