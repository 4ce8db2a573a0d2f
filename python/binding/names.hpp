#pragma once

#include <array>
#include <string_view>

#include <ferry/ferry.hpp>

// What Python calls each enumerator. A tag has FFmpeg's name first, and that is the one that a Frame reports.
namespace ferry::python {

template <typename Enum>
struct Name {
  std::string_view text;
  Enum value;
};

/// To be specialised for each enum.
template <typename Enum>
inline constexpr std::array<Name<Enum>, 0> kNames{};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define FERRY_NAMES(Enum, ...)                       \
  template <>                                        \
  inline constexpr auto kNames<Enum> = [] {          \
    using enum Enum;                                 \
    return std::to_array<Name<Enum>>({__VA_ARGS__}); \
  }()
// NOLINTEND(bugprone-macro-parentheses)

FERRY_NAMES(ColourMatrix, {"bt709", BT709}, {"smpte170m", BT601}, {"bt470bg", BT601}, {"bt601", BT601},
            {"bt2020nc", BT2020}, {"bt2020", BT2020});
FERRY_NAMES(ColourRange, {"tv", Limited}, {"limited", Limited}, {"mpeg", Limited}, {"pc", Full}, {"full", Full},
            {"jpeg", Full});
FERRY_NAMES(ChromaSiting, {"left", Left}, {"center", Centre}, {"centre", Centre}, {"topleft", TopLeft});
FERRY_NAMES(AlphaMode, {"straight", Straight}, {"premultiplied", Premultiplied}, {"independent", Independent});
FERRY_NAMES(Scan, {"progressive", Progressive}, {"interlaced", Interlaced});
FERRY_NAMES(TransferFunction, {"unknown", Unspecified}, {"bt709", BT709}, {"smpte170m", BT709}, {"bt2020-10", BT709},
            {"bt2020-12", BT709}, {"iec61966-2-1", SRGB}, {"srgb", SRGB}, {"linear", Linear}, {"smpte2084", PQ},
            {"pq", PQ}, {"arib-std-b67", HLG}, {"hlg", HLG});
FERRY_NAMES(ColourPrimaries, {"unknown", Unspecified}, {"bt709", BT709}, {"bt470bg", BT601_625},
            {"smpte170m", BT601_525}, {"smpte240m", BT601_525}, {"bt2020", BT2020}, {"smpte432", DisplayP3},
            {"display-p3", DisplayP3});
FERRY_NAMES(ToneMap, {"bt2390", BT2390}, {"clip", Clip});
FERRY_NAMES(ChromaFilter, {"bilinear", Bilinear}, {"nearest", Nearest});
FERRY_NAMES(Demosaic, {"malvar", Malvar}, {"bilinear", Bilinear});
FERRY_NAMES(ResizeFilter, {"nearest", Nearest}, {"bilinear", Bilinear}, {"area", Area}, {"triangle", Triangle},
            {"bicubic", Bicubic}, {"lanczos", Lanczos});
FERRY_NAMES(Fit, {"stretch", Stretch}, {"letterbox", Letterbox}, {"letterbox-top-left", LetterboxTopLeft},
            {"cover", Cover});
FERRY_NAMES(Orientation, {"upright", Upright}, {"flip-horizontal", FlipHorizontal}, {"rotate180", Rotate180},
            {"flip-vertical", FlipVertical}, {"transpose", Transpose}, {"rotate90", Rotate90},
            {"transverse", Transverse}, {"rotate270", Rotate270});
FERRY_NAMES(WarpFilter, {"nearest", Nearest}, {"bilinear", Bilinear}, {"bicubic", Bicubic});
FERRY_NAMES(Border, {"colour", Colour}, {"clamp", Clamp}, {"mirror", Mirror}, {"wrap-x", WrapX}, {"leave", Leave});
FERRY_NAMES(FilterEdges, {"mirror", Mirror}, {"clamp", Clamp}, {"wrap-x", WrapX});
FERRY_NAMES(BoxNumbers, {"xyxy", Corners}, {"xywh", CornerAndSize}, {"cxcywh", CentreAndSize});
FERRY_NAMES(TensorLayout, {"nchw", NCHW}, {"nhwc", NHWC});
FERRY_NAMES(TensorChannels, {"rgb", RGB}, {"bgr", BGR}, {"rgba", RGBA}, {"bgra", BGRA}, {"gray", Gray});
FERRY_NAMES(detail::TensorType, {"float32", Float}, {"float16", Half}, {"bfloat16", BFloat}, {"uint8", Byte});
FERRY_NAMES(FlowEngine, {"auto", Auto}, {"hardware", Hardware}, {"portable", Portable});
FERRY_NAMES(FlowQuality, {"fast", Fast}, {"default", Default}, {"best", Best});
FERRY_NAMES(FlowMode, {"flow", Flow}, {"stereo", Stereo});
FERRY_NAMES(StreamPriority, {"low", Low}, {"normal", Normal}, {"high", High});

#undef FERRY_NAMES

template <typename Enum>
std::string_view nameOf(Enum value) {
  return std::ranges::find(kNames<Enum>, value, &Name<Enum>::value)->text;
}

}  // namespace ferry::python
