#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <ferry/frame_spec.hpp>

namespace tools {

enum class Container : std::uint8_t { Raw, Y4m, Png, Unsupported };

/// With its dot, in lower case.
std::string extensionOf(const std::string& path);

/// The pixel format that an extension such as .nv12 names.
std::optional<ferry::PixelFormat> formatNamedBy(const std::string& extension);

/// By the extension, in either case. "-" is Y4M, and an extension that stands for no well-known format is raw.
Container containerOf(const std::string& path);

inline constexpr std::string_view kUnsupportedContainer =
    "only raw video, Y4M and PNG are supported; pipe others through ffmpeg";

/// Refuses a name for Y4M output that promises something else, such as wall.mp4 or wall.yuv. A name that promises
/// nothing passes, such as wall.tmp or /dev/null.
ferry::Status checkY4mName(const std::string& path);

/// Refuses a name for raw output that promises another pixel format, such as clip.nv12 for RGB.
ferry::Status checkRawName(const std::string& path, ferry::PixelFormat format);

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
    {"420p12", ferry::PixelFormat::I420P12},
    {"422p12", ferry::PixelFormat::I422P12},
    {"444p12", ferry::PixelFormat::I444P12},
    {"420p16", ferry::PixelFormat::I420P16},
    {"422p16", ferry::PixelFormat::I422P16},
    {"444p16", ferry::PixelFormat::I444P16},
    {"mono", ferry::PixelFormat::Gray8},
    {"mono10", ferry::PixelFormat::Gray10},
    {"mono12", ferry::PixelFormat::Gray12},
    {"mono16", ferry::PixelFormat::Gray16},
});

}  // namespace tools
