#include <algorithm>
#include <cctype>

#include <ferry/frame_spec.hpp>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "picture/format/components.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using enum PixelFormat;
using Model = ColourModel;

constexpr Subsampling k444{1, 1};
constexpr Subsampling k422{2, 1};
constexpr Subsampling k420{2, 2};
constexpr ChannelType kWords = ChannelType::U16;

constexpr std::array kFormats = std::to_array<PixelFormatInfo>({
    {Gray8, "gray", Model::Gray, {"Y"}},
    {Gray10, "gray10le", Model::Gray, {"Y"}, k444, kWords, 10},
    {Gray16, "gray16le", Model::Gray, {"Y"}, k444, kWords, 16},
    {GrayF32, "grayf32le", Model::Gray, {"Y"}, k444, ChannelType::F32, 32},
    {RGB, "rgb24", Model::RGB, {"RGB"}},
    {BGR, "bgr24", Model::RGB, {"BGR"}},
    {RGBA, "rgba", Model::RGB, {"RGBA"}},
    {BGRA, "bgra", Model::RGB, {"BGRA"}},
    {RGBA64, "rgba64le", Model::RGB, {"RGBA"}, k444, kWords, 16},
    {GBRP, "gbrp", Model::RGB, {"G", "B", "R"}},
    {NV12, "nv12", Model::YUV, {"Y", "UV"}, k420},
    {NV21, "nv21", Model::YUV, {"Y", "VU"}, k420},
    {I420, "yuv420p", Model::YUV, {"Y", "U", "V"}, k420},
    {YV12, "yv12", Model::YUV, {"Y", "V", "U"}, k420},
    {I422, "yuv422p", Model::YUV, {"Y", "U", "V"}, k422},
    {I444, "yuv444p", Model::YUV, {"Y", "U", "V"}},
    {YUY2, "yuyv422", Model::YUV, {"YUYV"}, k422},
    {UYVY, "uyvy422", Model::YUV, {"UYVY"}, k422},
    {P010, "p010le", Model::YUV, {"Y", "UV"}, k420, kWords, 10, 6},
    {P016, "p016le", Model::YUV, {"Y", "UV"}, k420, kWords, 16},
    {I420P10, "yuv420p10le", Model::YUV, {"Y", "U", "V"}, k420, kWords, 10},
    {I422P10, "yuv422p10le", Model::YUV, {"Y", "U", "V"}, k422, kWords, 10},
    {I444P10, "yuv444p10le", Model::YUV, {"Y", "U", "V"}, k444, kWords, 10},
    {I444P16, "yuv444p16le", Model::YUV, {"Y", "U", "V"}, k444, kWords, 16},
    {BayerRGGB, "bayer_rggb8", Model::Bayer, {"RGGB"}},
    {BayerBGGR, "bayer_bggr8", Model::Bayer, {"BGGR"}},
    {BayerGRBG, "bayer_grbg8", Model::Bayer, {"GRBG"}},
    {BayerGBRG, "bayer_gbrg8", Model::Bayer, {"GBRG"}},
    {Gray12, "gray12le", Model::Gray, {"Y"}, k444, kWords, 12},
    {GBRP10, "gbrp10le", Model::RGB, {"G", "B", "R"}, k444, kWords, 10},
    {GBRP16, "gbrp16le", Model::RGB, {"G", "B", "R"}, k444, kWords, 16},
    {NV16, "nv16", Model::YUV, {"Y", "UV"}, k422},
    {P210, "p210le", Model::YUV, {"Y", "UV"}, k422, kWords, 10, 6},
    {P216, "p216le", Model::YUV, {"Y", "UV"}, k422, kWords, 16},
    {I420P12, "yuv420p12le", Model::YUV, {"Y", "U", "V"}, k420, kWords, 12},
    {I422P12, "yuv422p12le", Model::YUV, {"Y", "U", "V"}, k422, kWords, 12},
    {I444P12, "yuv444p12le", Model::YUV, {"Y", "U", "V"}, k444, kWords, 12},
    {I422P16, "yuv422p16le", Model::YUV, {"Y", "U", "V"}, k422, kWords, 16},
    {NV24, "nv24", Model::YUV, {"Y", "UV"}},
    {Y210, "y210le", Model::YUV, {"YUYV"}, k422, kWords, 10, 6},
    {I420A, "yuva420p", Model::YUV, {"Y", "U", "V", "A"}, k420},
    {I444AP16, "yuva444p16le", Model::YUV, {"Y", "U", "V", "A"}, k444, kWords, 16},
    {V210, "v210", Model::YUV, {"UYVY"}, k422, ChannelType::U8, 10, 0, Packing::V210},
    {ARGB, "argb", Model::RGB, {"ARGB"}},
    {ABGR, "abgr", Model::RGB, {"ABGR"}},
    {RGB0, "rgb0", Model::RGB, {"RGBX"}},
    {BGR0, "bgr0", Model::RGB, {"BGRX"}},
    {RGB565, "rgb565le", Model::RGB, {"BGR"}, k444, kWords, 6, 0, Packing::BitFields, {5, 6, 5}},
    {X2RGB10, "x2rgb10le", Model::RGB, {"BGRX"}, k444, ChannelType::U8, 10, 0, Packing::BitFields, {10, 10, 10, 2}},
    {X2BGR10, "x2bgr10le", Model::RGB, {"RGBX"}, k444, ChannelType::U8, 10, 0, Packing::BitFields, {10, 10, 10, 2}},
    {RGB48, "rgb48le", Model::RGB, {"RGB"}, k444, kWords, 16},
    {GBRPF32, "gbrpf32le", Model::RGB, {"G", "B", "R"}, k444, ChannelType::F32, 32},
    {RGBF16, "rgbf16le", Model::RGB, {"RGB"}, k444, ChannelType::F16, 16},
    {RGBAF16, "rgbaf16le", Model::RGB, {"RGBA"}, k444, ChannelType::F16, 16},
    {RGBF32, "rgbf32le", Model::RGB, {"RGB"}, k444, ChannelType::F32, 32},
    {RGBAF32, "rgbaf32le", Model::RGB, {"RGBA"}, k444, ChannelType::F32, 32},
    {BayerRGGB10, "bayer_rggb10le", Model::Bayer, {"RGGB"}, k444, kWords, 10},
    {BayerBGGR10, "bayer_bggr10le", Model::Bayer, {"BGGR"}, k444, kWords, 10},
    {BayerGRBG10, "bayer_grbg10le", Model::Bayer, {"GRBG"}, k444, kWords, 10},
    {BayerGBRG10, "bayer_gbrg10le", Model::Bayer, {"GBRG"}, k444, kWords, 10},
    {BayerRGGB12, "bayer_rggb12le", Model::Bayer, {"RGGB"}, k444, kWords, 12},
    {BayerBGGR12, "bayer_bggr12le", Model::Bayer, {"BGGR"}, k444, kWords, 12},
    {BayerGRBG12, "bayer_grbg12le", Model::Bayer, {"GRBG"}, k444, kWords, 12},
    {BayerGBRG12, "bayer_gbrg12le", Model::Bayer, {"GBRG"}, k444, kWords, 12},
    {BayerRGGB14, "bayer_rggb14le", Model::Bayer, {"RGGB"}, k444, kWords, 14},
    {BayerBGGR14, "bayer_bggr14le", Model::Bayer, {"BGGR"}, k444, kWords, 14},
    {BayerGRBG14, "bayer_grbg14le", Model::Bayer, {"GRBG"}, k444, kWords, 14},
    {BayerGBRG14, "bayer_gbrg14le", Model::Bayer, {"GBRG"}, k444, kWords, 14},
    {BayerRGGB16, "bayer_rggb16le", Model::Bayer, {"RGGB"}, k444, kWords, 16},
    {BayerBGGR16, "bayer_bggr16le", Model::Bayer, {"BGGR"}, k444, kWords, 16},
    {BayerGRBG16, "bayer_grbg16le", Model::Bayer, {"GRBG"}, k444, kWords, 16},
    {BayerGBRG16, "bayer_gbrg16le", Model::Bayer, {"GBRG"}, k444, kWords, 16},
    {I420P16, "yuv420p16le", Model::YUV, {"Y", "U", "V"}, k420, kWords, 16},
});

static_assert(std::ranges::all_of(kFormats,
                                  [](const PixelFormatInfo& info) {
                                    return &info == &kFormats[static_cast<std::size_t>(info.format)];
                                  }),
              "the rows are in the order of PixelFormat");

constexpr std::array kAliases = std::to_array<std::pair<std::string_view, FormatName>>({
    {"gray8", {Gray8}},
    {"i420", {I420}},
    {"yuy2", {YUY2}},
    {"uyvy", {UYVY}},
    {"yuvj420p", {I420, ColourRange::Full}},
    {"yuvj422p", {I422, ColourRange::Full}},
    {"yuvj444p", {I444, ColourRange::Full}},
});

}  // namespace

std::size_t PixelFormatInfo::planeCount() const {
  return static_cast<std::size_t>(std::ranges::find(planes, std::string_view()) - planes.begin());
}

TexelFormat PixelFormatInfo::texelOf(std::size_t plane) const {
  if (plane >= planeCount()) {
    return {sampleType, 0};
  }
  if (packing != Packing::WholeSamples) {
    return sampleType == kWords ? TexelFormat::R16 : TexelFormat::RGBA8;
  }
  return {sampleType, model == Model::Bayer ? 1 : static_cast<int>(planes[plane].size())};
}

Subsampling PixelFormatInfo::subsamplingOf(std::size_t plane) const {
  return plane < planeCount() && planes[plane].find_first_of("UV") != std::string_view::npos ? chroma : k444;
}

bool PixelFormatInfo::hasAlpha() const {
  return std::ranges::any_of(planes, [](std::string_view plane) { return plane.find('A') != std::string_view::npos; });
}

std::span<const PixelFormatInfo> pixelFormats() { return kFormats; }

const PixelFormatInfo& describe(PixelFormat format) {
  static constexpr PixelFormatInfo kUnknown{{}, "unknown", {}, {}};
  const auto index = static_cast<std::size_t>(format);
  return index < kFormats.size() ? kFormats[index] : kUnknown;
}

PotentialValue<FormatName> parseFormatName(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  std::string known;
  for (const PixelFormatInfo& info : kFormats) {
    if (info.name == lower || info.name == lower + "le") {
      return FormatName{info.format};
    }
    known += fmt::format("{}{}", known.empty() ? "" : ", ", info.name);
  }
  for (const auto& [alias, meaning] : kAliases) {
    if (alias == lower) {
      return meaning;
    }
  }
  return detail::invalid("'{}' is no pixel format; they are {}", name, known);
}

PotentialValue<PixelFormat> parsePixelFormat(std::string_view name) {
  FERRY_TRY_ASSIGN(const FormatName parsed, parseFormatName(name));
  return parsed.format;
}

Layout2D FrameSpec::planeLayout(std::size_t plane) const {
  const PixelFormatInfo& info = describe(format);
  if (plane >= info.planeCount()) {
    return {};
  }
  const detail::PlaneUnit unit = detail::unitOf(info, plane);
  return {detail::divideRoundingUp(width, unit.pixels.x) * unit.bytes, detail::divideRoundingUp(height, unit.pixels.y)};
}

std::size_t FrameSpec::packedBytes() const {
  std::size_t bytes = 0;
  for (std::size_t plane = 0; plane < kMaxPlanes; ++plane) {
    bytes += planeLayout(plane).widthBytes * planeLayout(plane).height;
  }
  return bytes;
}

}  // namespace ferry::inline FERRY_ABI
