#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <ferry/frame_spec.hpp>

#include "io/y4m.hpp"

namespace tools {

/// Encoded is a well-known video or picture, if the programs have FFmpeg.
enum class Container : std::uint8_t { Raw, Y4m, Png, Encoded, Unsupported };

/// With its dot, in lower case.
std::string extensionOf(const std::string& path);

/// The pixel format that an extension such as .nv12 names.
std::optional<ferry::PixelFormat> formatNamedBy(const std::string& extension);

/// By the extension, in either case. "-" is Y4M, and an extension that stands for no well-known format is raw.
Container containerOf(const std::string& path);

/// Why a Container::Unsupported is refused.
std::string_view unsupportedContainer();

/// Whether the name promises samples with no header, as clip.yuv and clip.nv12 do.
bool promisesRaw(const std::string& path);

/// Whether FFmpeg is there, and the name leaves it to say what the file is.
bool mayBeEncoded(const std::string& path);
/// The end of a message that lists what a program takes.
std::string_view orEncoded();

/// The format that such a file holds, and that is most like the input's. For Y4M, RGB becomes 4:2:0, which every player
/// takes.
ferry::PixelFormat nearestPngFormat(const ferry::PixelFormatInfo& input);
ferry::PixelFormat nearestY4mFormat(const ferry::PixelFormatInfo& input);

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

/// Null if Y4M cannot hold the format.
const Y4mFormat* y4mFormatOf(const ferry::FrameSpec& spec);
/// The tags with the size, format and range of a spec that Y4M can hold.
Y4mHeader y4mHeaderOf(const ferry::FrameSpec& spec, Y4mHeader tags);
ferry::PotentialValue<ferry::FrameSpec> specOfY4m(const Y4mHeader& header, std::string_view file);

}  // namespace tools
