#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>

#include <ferry/ffmpeg/libav.hpp>
#include <ferry/orientation.hpp>

// Between FFmpeg's formats and tags, and Ferry's.
namespace ferry::inline FERRY_ABI::ffmpeg {

/// Which tags the AVFrame left open, so that they were guessed as players do.
struct Guessed {
  bool matrix = false;
  bool range = false;
  bool siting = false;
  bool transfer = false;
  bool primaries = false;

  bool operator==(const Guessed&) const = default;
};

enum class FieldOrder : std::uint8_t { Progressive, TopFirst, BottomFirst };

/// What an AVFrame says that a FrameSpec has no place for.
struct FrameFacts {
  /// For `orient`, or the options of `resize` and `toTensor`.
  Orientation orientation = Orientation::Upright;
  /// Its `peakNits` is the frame's MaxCLL, or else its mastering display's peak.
  ToneOptions tone{};
  FieldOrder fields = FieldOrder::Progressive;
  Guessed guessed{};
};

namespace detail {

template <typename Own, typename Theirs>
struct Row {
  Own own;
  Theirs theirs;
};

// Towards FFmpeg the first row that fits counts.
inline constexpr auto kMatrices = std::to_array<Row<ColourMatrix, AVColorSpace>>({
    {ColourMatrix::BT709, AVCOL_SPC_BT709},
    {ColourMatrix::BT601, AVCOL_SPC_SMPTE170M},
    {ColourMatrix::BT601, AVCOL_SPC_BT470BG},
    {ColourMatrix::BT2020, AVCOL_SPC_BT2020_NCL},
});
inline constexpr auto kRanges = std::to_array<Row<ColourRange, AVColorRange>>({
    {ColourRange::Limited, AVCOL_RANGE_MPEG},
    {ColourRange::Full, AVCOL_RANGE_JPEG},
});
inline constexpr auto kSitings = std::to_array<Row<ChromaSiting, AVChromaLocation>>({
    {ChromaSiting::Left, AVCHROMA_LOC_LEFT},
    {ChromaSiting::Centre, AVCHROMA_LOC_CENTER},
    {ChromaSiting::TopLeft, AVCHROMA_LOC_TOPLEFT},
});
inline constexpr auto kTransfers = std::to_array<Row<TransferFunction, AVColorTransferCharacteristic>>({
    {TransferFunction::BT709, AVCOL_TRC_BT709},
    {TransferFunction::BT709, AVCOL_TRC_SMPTE170M},
    {TransferFunction::BT709, AVCOL_TRC_BT2020_10},
    {TransferFunction::BT709, AVCOL_TRC_BT2020_12},
    {TransferFunction::SRGB, AVCOL_TRC_IEC61966_2_1},
    {TransferFunction::Linear, AVCOL_TRC_LINEAR},
    {TransferFunction::PQ, AVCOL_TRC_SMPTE2084},
    {TransferFunction::HLG, AVCOL_TRC_ARIB_STD_B67},
});
inline constexpr auto kPrimaries = std::to_array<Row<ColourPrimaries, AVColorPrimaries>>({
    {ColourPrimaries::BT709, AVCOL_PRI_BT709},
    {ColourPrimaries::BT601_625, AVCOL_PRI_BT470BG},
    {ColourPrimaries::BT601_525, AVCOL_PRI_SMPTE170M},
    {ColourPrimaries::BT601_525, AVCOL_PRI_SMPTE240M},
    {ColourPrimaries::BT2020, AVCOL_PRI_BT2020},
    {ColourPrimaries::DisplayP3, AVCOL_PRI_SMPTE432},
});

template <typename Own, typename Theirs, std::size_t Rows>
std::optional<Own> own(const std::array<Row<Own, Theirs>, Rows>& table, Theirs theirs) {
  const auto row = std::ranges::find(table, theirs, &Row<Own, Theirs>::theirs);
  return row != table.end() ? std::optional(row->own) : std::nullopt;
}

template <typename Own, typename Theirs, std::size_t Rows>
Theirs theirs(const std::array<Row<Own, Theirs>, Rows>& table, Own own, Theirs otherwise) {
  const auto row = std::ranges::find(table, own, &Row<Own, Theirs>::own);
  return row != table.end() ? row->theirs : otherwise;
}

/// The quarter turn or mirror image that is nearest to the side data of a display matrix.
inline Orientation orientationOfMatrix(const std::uint8_t* data, std::size_t bytes) {
  std::array<std::int32_t, 9> matrix{};
  if (data == nullptr || bytes < sizeof matrix) {
    return Orientation::Upright;
  }
  std::memcpy(matrix.data(), data, sizeof matrix);
  // A stored point (x, y) is shown at (a x + c y, b x + d y).
  const auto [a, b, c, d] = std::array<std::int64_t, 4>{matrix[0], matrix[1], matrix[3], matrix[4]};
  using enum Orientation;
  if (std::abs(a) + std::abs(d) >= std::abs(b) + std::abs(c)) {
    return std::array{Upright, FlipHorizontal, FlipVertical, Rotate180}[(a < 0 ? 1U : 0U) + (d < 0 ? 2U : 0U)];
  }
  return std::array{Transpose, Rotate90, Rotate270, Transverse}[(c < 0 ? 1U : 0U) + (b < 0 ? 2U : 0U)];
}

inline FieldOrder fieldOrderOf(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  const bool interlaced = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
  const bool topFirst = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
  const bool interlaced = frame.interlaced_frame != 0;
  const bool topFirst = frame.top_field_first != 0;
#endif
  if (!interlaced) {
    return FieldOrder::Progressive;
  }
  return topFirst ? FieldOrder::TopFirst : FieldOrder::BottomFirst;
}

/// From kLeastNits to kMostNits, or nothing if the frame does not say.
inline std::optional<float> peakNitsOf(const AVFrame& frame) {
  double nits = 0;
  if (const AVFrameSideData* const side = av_frame_get_side_data(&frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)) {
    nits = reinterpret_cast<const AVContentLightMetadata*>(side->data)->MaxCLL;
  }
  const AVFrameSideData* const side = av_frame_get_side_data(&frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
  if (nits == 0 && side != nullptr) {
    const auto& display = *reinterpret_cast<const AVMasteringDisplayMetadata*>(side->data);
    nits = display.has_luminance != 0 ? av_q2d(display.max_luminance) : 0;
  }
  return nits > 0 ? std::optional(std::clamp(static_cast<float>(nits), kLeastNits, kMostNits)) : std::nullopt;
}

/// What players take an untagged picture for. Full-range YUV with centred chroma is a JPEG's. A yuvj name alone says no
/// such thing, since NVDEC has another name for the same video.
inline ColourTags guessTags(const AVFrame& frame, const FormatName& name) {
  const bool isYuv = describe(name.format).model == ColourModel::YUV;
  const bool isPhoto =
      !isYuv || ((name.range || frame.color_range == AVCOL_RANGE_JPEG) && frame.chroma_location == AVCHROMA_LOC_CENTER);
  const bool isHd = frame.width >= 1280 || frame.height > 576;
  const bool isWide = frame.colorspace == AVCOL_SPC_BT2020_NCL || frame.color_primaries == AVCOL_PRI_BT2020;
  ColourTags tags{.matrix = isYuv && (isPhoto || !isHd) ? ColourMatrix::BT601 : ColourMatrix::BT709,
                  .range = isYuv ? name.range.value_or(ColourRange::Limited) : ColourRange::Full,
                  .transfer = isPhoto ? TransferFunction::SRGB : TransferFunction::BT709,
                  .primaries = ColourPrimaries::BT709};
  if (isWide) {
    tags.matrix = ColourMatrix::BT2020;
    tags.primaries = ColourPrimaries::BT2020;
  } else if (!isPhoto && !isHd && frame.colorspace != AVCOL_SPC_BT709) {
    if (frame.height == 576) {
      tags.primaries = ColourPrimaries::BT601_625;
    } else if (frame.height == 480 || frame.height == 486) {
      tags.primaries = ColourPrimaries::BT601_525;
    }
  }
  return tags;
}

inline PotentialValue<FrameSpec> visibleSpecOf(const AVFrame& frame, PixelFormat format) {
  const auto left = [](int side, std::size_t before, std::size_t after) {
    const auto whole = static_cast<std::size_t>(std::max(side, 0));
    return before < whole && after < whole - before ? whole - before - after : 0;
  };
  const FrameSpec spec{format, left(frame.width, frame.crop_left, frame.crop_right),
                       left(frame.height, frame.crop_top, frame.crop_bottom)};
  if (spec.width == 0 || spec.height == 0) {
    return refusal("the AVFrame is " + std::to_string(frame.width) + "x" + std::to_string(frame.height) +
                   ", and after its crop has no pixels");
  }
  return spec;
}

}  // namespace detail

/// A format that Ferry lacks is named.
inline PotentialValue<FormatName> fromAVPixelFormat(AVPixelFormat format) {
  const char* const name = av_get_pix_fmt_name(format);
  if (name == nullptr) {
    return detail::refusal(std::to_string(format) + " is no pixel format of FFmpeg's");
  }
  PotentialValue<FormatName> parsed = parseFormatName(name);
  if (!parsed.ok()) {
    return detail::refusal("Ferry lacks FFmpeg's pixel format " + std::string(name), ErrType::UnsupportedAction);
  }
  return parsed;
}

inline PotentialValue<AVPixelFormat> toAVPixelFormat(PixelFormat format) {
  const std::string name(describe(format).name);
  const AVPixelFormat theirs = av_get_pix_fmt(name.c_str());
  if (theirs == AV_PIX_FMT_NONE) {
    return detail::refusal("this FFmpeg lacks the pixel format " + name, ErrType::UnsupportedAction);
  }
  return theirs;
}

/// Phones put the turn into the container, and FFmpeg 5 and 6 do not pass it on to the frames.
inline Orientation orientationOf(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
  const AVCodecParameters& codec = *stream.codecpar;
  const AVPacketSideData* const side =
      av_packet_side_data_get(codec.coded_side_data, codec.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return side != nullptr ? detail::orientationOfMatrix(side->data, side->size) : Orientation::Upright;
#else
  std::size_t bytes = 0;
  const std::uint8_t* const data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, &bytes);
  return detail::orientationOfMatrix(data, bytes);
#endif
}

inline void setFieldOrder(AVFrame& frame, FieldOrder order) {
#ifdef AV_FRAME_FLAG_INTERLACED
  frame.flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
  frame.flags |= order != FieldOrder::Progressive ? AV_FRAME_FLAG_INTERLACED : 0;
  frame.flags |= order == FieldOrder::TopFirst ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0;
#else
  frame.interlaced_frame = order != FieldOrder::Progressive ? 1 : 0;
  frame.top_field_first = order == FieldOrder::TopFirst ? 1 : 0;
#endif
}

struct Description {
  /// Of the visible part.
  FrameSpec spec;
  FrameFacts facts;
};

/// That of the samples, also where they lie in a device's memory.
inline AVPixelFormat sampleFormatOf(const AVFrame& frame) {
  return frame.hw_frames_ctx != nullptr ? reinterpret_cast<AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format
                                        : static_cast<AVPixelFormat>(frame.format);
}

/// Needs no device. A transfer function or primaries that Ferry lacks are Unspecified, and so never converted.
inline PotentialValue<Description> describeFrame(const AVFrame& frame) {
  FERRY_TRY_ASSIGN(const FormatName name, fromAVPixelFormat(sampleFormatOf(frame)));
  FERRY_TRY_ASSIGN(FrameSpec spec, detail::visibleSpecOf(frame, name.format));
  const PixelFormatInfo& info = describe(name.format);
  const bool isYuv = info.model == ColourModel::YUV;
  const std::optional matrix = detail::own(detail::kMatrices, frame.colorspace);
  const std::optional range = name.range ? name.range : detail::own(detail::kRanges, frame.color_range);
  const std::optional siting = detail::own(detail::kSitings, frame.chroma_location);
  if (isYuv && !matrix && frame.colorspace > AVCOL_SPC_RESERVED) {
    const char* const theirs = av_color_space_name(frame.colorspace);
    return detail::refusal(
        "Ferry lacks the colour matrix " + (theirs != nullptr ? theirs : std::to_string(frame.colorspace)),
        ErrType::UnsupportedAction);
  }
  // In both lists 0 and 3 are reserved, and 2 is unspecified.
  const auto isOpen = [](int code) { return code == 0 || code == 2 || code == 3; };
  FrameFacts facts{.fields = detail::fieldOrderOf(frame),
                   .guessed = {isYuv && !matrix, isYuv && !range, info.chroma.x > 1 && !siting, isOpen(frame.color_trc),
                               isOpen(frame.color_primaries)}};
  const ColourTags guess = detail::guessTags(frame, name);
  const bool fitsFields = info.chroma.y == 1 || (spec.height % 4 == 0 && frame.crop_top % 4 == 0);
  spec.colour = {matrix.value_or(guess.matrix),
                 isYuv ? range.value_or(guess.range) : ColourRange::Full,
                 siting.value_or(guess.siting),
                 info.hasAlpha() ? AlphaMode::Straight : AlphaMode::Independent,
                 facts.fields != FieldOrder::Progressive && fitsFields ? Scan::Interlaced : Scan::Progressive,
                 detail::own(detail::kTransfers, frame.color_trc)
                     .value_or(facts.guessed.transfer ? guess.transfer : TransferFunction::Unspecified),
                 detail::own(detail::kPrimaries, frame.color_primaries)
                     .value_or(facts.guessed.primaries ? guess.primaries : ColourPrimaries::Unspecified)};
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(60, 11, 100)
  if (info.hasAlpha() && frame.alpha_mode == AVALPHA_MODE_PREMULTIPLIED) {
    spec.colour.alpha = AlphaMode::Premultiplied;
  }
#endif
  if (const AVFrameSideData* const side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX)) {
    facts.orientation = detail::orientationOfMatrix(side->data, side->size);
  }
  facts.tone.peakNits = detail::peakNitsOf(frame).value_or(facts.tone.peakNits);
  return Description{spec, facts};
}

/// Gives an AVFrame, or an encoder's context before it is opened, the spec's size and colour tags.
template <typename Target>
  requires std::same_as<Target, AVFrame> || std::same_as<Target, AVCodecContext>
void setSizeAndTags(Target& target, const FrameSpec& spec) {
  const PixelFormatInfo& info = describe(spec.format);
  const ColourTags& tags = spec.colour;
  const bool isRgb = info.model == ColourModel::RGB || info.model == ColourModel::Bayer;
  const AVChromaLocation siting = info.chroma.x > 1
                                      ? detail::theirs(detail::kSitings, tags.siting, AVCHROMA_LOC_UNSPECIFIED)
                                      : AVCHROMA_LOC_UNSPECIFIED;
  target.width = static_cast<int>(spec.width);
  target.height = static_cast<int>(spec.height);
  target.colorspace = isRgb ? AVCOL_SPC_RGB : detail::theirs(detail::kMatrices, tags.matrix, AVCOL_SPC_UNSPECIFIED);
  target.color_range = info.model == ColourModel::YUV
                           ? detail::theirs(detail::kRanges, tags.range, AVCOL_RANGE_UNSPECIFIED)
                           : AVCOL_RANGE_JPEG;
  target.color_trc = detail::theirs(detail::kTransfers, tags.transfer, AVCOL_TRC_UNSPECIFIED);
  target.color_primaries = detail::theirs(detail::kPrimaries, tags.primaries, AVCOL_PRI_UNSPECIFIED);
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(60, 11, 100)
  if (info.hasAlpha()) {
    target.alpha_mode = tags.alpha == AlphaMode::Premultiplied ? AVALPHA_MODE_PREMULTIPLIED : AVALPHA_MODE_STRAIGHT;
  }
#endif
  if constexpr (std::same_as<Target, AVFrame>) {
    target.chroma_location = siting;
    setFieldOrder(target, tags.scan == Scan::Interlaced ? FieldOrder::TopFirst : FieldOrder::Progressive);
  } else {
    target.chroma_sample_location = siting;
  }
}

}  // namespace ferry::inline FERRY_ABI::ffmpeg
