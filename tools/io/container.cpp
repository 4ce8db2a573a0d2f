#include "io/container.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "io/decoder.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"

namespace tools {
namespace {

using ferry::ColourModel;

constexpr auto kEncodedExtensions = std::to_array<std::string_view>(
    {// Video containers
     ".3g2", ".3gp", ".asf", ".avi", ".flv", ".ivf", ".m2ts", ".m3u8", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg",
     ".mts", ".mxf", ".nut", ".ogg", ".ogv", ".qt", ".ts", ".vob", ".webm", ".wmv",
     // Compressed video
     ".264", ".265", ".266", ".av1", ".avc", ".dv", ".h264", ".h265", ".h266", ".hevc", ".m2v", ".mjpeg", ".mjpg",
     ".obu", ".vp8", ".vp9", ".vvc",
     // Pictures
     ".apng", ".avif", ".bmp", ".dds", ".dng", ".dpx", ".exr", ".gif", ".heic", ".heif", ".ico", ".j2k", ".jfif",
     ".jp2", ".jpeg", ".jpg", ".jxl", ".ktx", ".ktx2", ".pam", ".pbm", ".pcx", ".pfm", ".pgm", ".pnm", ".ppm", ".psd",
     ".qoi", ".svg", ".tga", ".tif", ".tiff", ".webp"});

constexpr auto kForeignExtensions =
    std::to_array<std::string_view>({// Archives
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
  if (std::ranges::count(kEncodedExtensions, extension) > 0) {
    return hasFfmpeg() ? Container::Encoded : Container::Unsupported;
  }
  if (std::ranges::count(kForeignExtensions, extension) > 0) {
    return Container::Unsupported;
  }
  return extension == ".png" ? Container::Png : Container::Raw;
}

std::string_view unsupportedContainer() {
  return hasFfmpeg() ? "it is no video or picture; pipe it through a program that unpacks or packs it"
                     : "only raw video, Y4M and PNG are supported; pipe others through ffmpeg, or build with FFmpeg";
}

bool promisesRaw(const std::string& path) {
  const std::string extension = extensionOf(path);
  return std::ranges::count(kRawExtensions, extension) > 0 || formatNamedBy(extension);
}

bool mayBeEncoded(const std::string& path) {
  const Container container = containerOf(path);
  return container == Container::Encoded || (hasFfmpeg() && container == Container::Raw && !promisesRaw(path));
}

std::string_view orEncoded() { return hasFfmpeg() ? ", or such a file of FFmpeg's as .jpg or .mp4" : ""; }

ferry::PixelFormat nearestPngFormat(const ferry::PixelFormatInfo& input) {
  using enum ferry::PixelFormat;
  const bool deep = input.bits > 8;
  if (input.model == ColourModel::Gray) {
    return deep ? Gray16 : Gray8;
  }
  if (deep) {
    return RGBA64;
  }
  return input.hasAlpha() ? RGBA : RGB;
}

ferry::PixelFormat nearestY4mFormat(const ferry::PixelFormatInfo& input) {
  const bool gray = input.model == ColourModel::Gray;
  const bool keepsSampling = gray || input.model == ColourModel::YUV;
  const ferry::Subsampling chroma = keepsSampling ? input.chroma : ferry::Subsampling{2, 2};
  const int bits = std::min(input.bits, keepsSampling ? 16 : 10);
  return std::ranges::find_if(kY4mFormats,
                              [&](const Y4mFormat& known) {
                                const ferry::PixelFormatInfo& info = ferry::describe(known.format);
                                return (info.model == ColourModel::Gray) == gray && info.chroma == chroma &&
                                       info.bits >= bits;
                              })
      ->format;
}

const Y4mFormat* y4mFormatOf(const ferry::FrameSpec& spec) {
  const Y4mFormat* best = nullptr;
  for (const Y4mFormat& known : kY4mFormats) {
    const bool better = best == nullptr || (known.siting == spec.colour.siting && best->siting != known.siting);
    best = known.format == spec.format && better ? &known : best;
  }
  return best;
}

Y4mHeader y4mHeaderOf(const ferry::FrameSpec& spec, Y4mHeader tags) {
  const ferry::PixelFormatInfo& info = ferry::describe(spec.format);
  const bool isGray = info.model == ColourModel::Gray;
  tags.width = spec.width;
  tags.height = spec.height;
  tags.colourSpace = y4mFormatOf(spec)->tag;
  tags.sampling = {!isGray, info.chroma.x, info.chroma.y, info.bits};
  tags.fullRange = spec.colour.range == ferry::ColourRange::Full || isGray;
  return tags;
}

ferry::PotentialValue<ferry::FrameSpec> specOfY4m(const Y4mHeader& header, std::string_view file) {
  const auto* const known = std::ranges::find(kY4mFormats, header.colourSpace, &Y4mFormat::tag);
  if (known == kY4mFormats.end()) {
    return inputError(file, "the format C{} is not 420, 422, 444 or mono at 8, 10, 12 or 16 bits", header.colourSpace);
  }
  const ferry::ColourRange range =
      header.fullRange.value_or(false) ? ferry::ColourRange::Full : ferry::ColourRange::Limited;
  return ferry::FrameSpec{known->format, header.width, header.height, {.range = range, .siting = known->siting}};
}

ferry::Status checkY4mName(const std::string& path) {
  const std::string extension = extensionOf(path);
  const Container container = containerOf(path);
  if (promisesRaw(path) || container == Container::Png || container == Container::Unsupported) {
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
