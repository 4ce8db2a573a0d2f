#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include <ferry/frame_spec.hpp>

#include "io/text.hpp"

namespace tools {

enum class Container : std::uint8_t { Raw, Y4m, Png, Unsupported };

/// With its dot, in lower case.
inline std::string extensionOf(const std::string& path) { return inLowerCase(std::filesystem::path(path).extension()); }

/// By the extension, in either case. "-" is Y4M.
inline Container containerOf(const std::string& path) {
  const std::string extension = extensionOf(path);
  if (path == "-" || extension == ".y4m") {
    return Container::Y4m;
  }
  constexpr std::array kOthers{".avi", ".bmp", ".gif", ".jpeg", ".jpg",  ".mkv", ".mov",
                               ".mp4", ".ppm", ".tif", ".tiff", ".webm", ".webp"};
  if (std::ranges::count(kOthers, extension) > 0) {
    return Container::Unsupported;
  }
  return extension == ".png" ? Container::Png : Container::Raw;
}

inline constexpr std::string_view kUnsupportedContainer =
    "only raw video, Y4M and PNG are supported; pipe others through ffmpeg";

/// What a Y4M header's C tag stands for.
struct Y4mFormat {
  std::string_view tag;
  ferry::PixelFormat format;
  ferry::ChromaSiting siting = ferry::ChromaSiting::Left;
};

/// A writer takes the first that fits.
inline constexpr std::array kY4mFormats = std::to_array<Y4mFormat>({
    {"420jpeg", ferry::PixelFormat::I420, ferry::ChromaSiting::Centre},
    {"420mpeg2", ferry::PixelFormat::I420},
    {"420paldv", ferry::PixelFormat::I420, ferry::ChromaSiting::TopLeft},
    {"420", ferry::PixelFormat::I420, ferry::ChromaSiting::Centre},
    {"422", ferry::PixelFormat::I422},
    {"444", ferry::PixelFormat::I444},
    {"420p10", ferry::PixelFormat::I420P10},
    {"422p10", ferry::PixelFormat::I422P10},
    {"444p10", ferry::PixelFormat::I444P10},
    {"444p16", ferry::PixelFormat::I444P16},
    {"mono", ferry::PixelFormat::Gray8},
    {"mono10", ferry::PixelFormat::Gray10},
    {"mono16", ferry::PixelFormat::Gray16},
});

}  // namespace tools
