#include "io/ffmpeg/choose_encoder.hpp"

#include <fmt/ranges.h>

#include "io/container.hpp"
#include "io/errors.hpp"

namespace tools {
namespace {

const AVPixelFormat* formatsOf(const AVCodec& codec) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void* formats = nullptr;
  avcodec_get_supported_config(nullptr, &codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, nullptr);
  return static_cast<const AVPixelFormat*>(formats);
#else
  return codec.pix_fmts;
#endif
}

bool isPictureFile(const AVOutputFormat& muxer) { return std::string_view(muxer.name) == "image2"; }

ferry::PotentialValue<const AVCodec*> encoderNamed(const std::string& name) {
  const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
  if (const AVCodecDescriptor* const kind = avcodec_descriptor_get_by_name(name.c_str()); codec == nullptr && kind) {
    codec = avcodec_find_encoder(kind->id);
  }
  if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO) {
    return inputError("--codec", "this FFmpeg has no video encoder '{}'; see ffmpeg -encoders", name);
  }
  return codec;
}

ferry::PotentialValue<const AVCodec*> usualEncoder(const std::string& path, const AVOutputFormat& muxer, int bits) {
  const AVCodecID usual = av_guess_codec(&muxer, nullptr, hintFor(path).c_str(), nullptr, AVMEDIA_TYPE_VIDEO);
  // Few players take H.264 of more than 8 bits.
  const AVCodec* const deep = avcodec_find_encoder_by_name("libx265");
  if (usual == AV_CODEC_ID_H264 && bits > 8 && deep != nullptr &&
      avformat_query_codec(&muxer, deep->id, FF_COMPLIANCE_NORMAL) == 1) {
    return deep;
  }
  const AVCodec* const codec = avcodec_find_encoder(usual);
  if (codec == nullptr) {
    return inputError(path, "this FFmpeg has no encoder for a {} file", extensionOf(path));
  }
  return codec;
}

/// A codec for playing gets YUV, and from RGB or gray 4:2:0. The others stay as near to the source as they can.
ferry::PixelFormat idealFormat(const AVCodec& codec, const ferry::PixelFormatInfo& source) {
  const int traits = avcodec_descriptor_get(codec.id)->props;
  const bool isForPlaying = (traits & AV_CODEC_PROP_LOSSY) != 0 && (traits & AV_CODEC_PROP_INTRA_ONLY) == 0;
  if (isForPlaying && source.model != ferry::ColourModel::YUV) {
    return source.bits > 8 ? ferry::PixelFormat::I420P10 : ferry::PixelFormat::I420;
  }
  const bool isUsable = source.model != ferry::ColourModel::Bayer && av::toAVPixelFormat(source.format).ok();
  if (isUsable && !isForPlaying) {
    return source.format;
  }
  return source.model == ferry::ColourModel::YUV ? nearestY4mFormat(source) : nearestPngFormat(source);
}

ferry::PotentialValue<ferry::PixelFormat> formatFor(const AVCodec& codec, ferry::PixelFormat source,
                                                    std::optional<ferry::PixelFormat> wanted, const std::string& path) {
  const std::vector<AVPixelFormat> formats = sharedFormats(formatsOf(codec));
  if (formats.size() == 1) {
    return inputError(path, "the encoder {} takes none of Ferry's pixel formats", codec.name);
  }
  if (!wanted) {
    FERRY_TRY_ASSIGN(const AVPixelFormat ideal, av::toAVPixelFormat(idealFormat(codec, ferry::describe(source))));
    FERRY_TRY_ASSIGN(const ferry::FormatName nearest, av::fromAVPixelFormat(nearestAmong(formats, ideal)));
    return nearest.format;
  }
  std::vector<std::string_view> names;
  for (const AVPixelFormat format : std::span(formats).first(formats.size() - 1)) {
    names.emplace_back(av_get_pix_fmt_name(format));
  }
  if (std::ranges::count(names, ferry::describe(*wanted).name) == 0) {
    return inputError(path, "the encoder {} cannot hold {}, only {}", codec.name, ferry::describe(*wanted).name,
                      fmt::join(names, ", "));
  }
  return *wanted;
}

ferry::PotentialValue<const AVOutputFormat*> namedMuxer(const std::string& path) {
  const AVOutputFormat* const muxer = av_guess_format(nullptr, hintFor(path).c_str(), nullptr);
  if (muxer == nullptr || ((muxer->flags & AVFMT_NOFILE) != 0 && !isPictureFile(*muxer))) {
    return inputError(path, "its name promises a {} file, which FFmpeg does not write as one file", extensionOf(path));
  }
  return muxer;
}

}  // namespace

ferry::PotentialValue<const AVOutputFormat*> muxerFor(const std::string& path) {
  FERRY_TRY_ASSIGN(const AVOutputFormat* const named, namedMuxer(path));
  // The usual one for pictures opens files itself, by a pattern.
  const AVOutputFormat* const muxer = isPictureFile(*named) ? av_guess_format("image2pipe", nullptr, nullptr) : named;
  if (muxer == nullptr) {
    return inputError(path, "this FFmpeg lacks the muxer image2pipe");
  }
  return muxer;
}

ferry::PotentialValue<Encoding> Encoder::plan(const std::string& path, const EncoderChoice& choice,
                                              ferry::PixelFormat source, std::optional<ferry::PixelFormat> wanted) {
  captureFfmpegLog();
  FERRY_TRY_ASSIGN(const AVOutputFormat* const muxer, namedMuxer(path));
  const int bits = ferry::describe(wanted.value_or(source)).bits;
  FERRY_TRY_ASSIGN(const AVCodec* const codec,
                   choice.codec.empty() ? usualEncoder(path, *muxer, bits) : encoderNamed(choice.codec));
  const bool isStill = isPictureFile(*muxer);
  if (isStill ? codec->id != av_guess_codec(muxer, nullptr, hintFor(path).c_str(), nullptr, AVMEDIA_TYPE_VIDEO)
              : avformat_query_codec(muxer, codec->id, FF_COMPLIANCE_NORMAL) == 0) {
    return inputError(path, "a {} file cannot hold {}", extensionOf(path), avcodec_get_name(codec->id));
  }
  FERRY_TRY_ASSIGN(const ferry::PixelFormat format, formatFor(*codec, source, wanted, path));
  return Encoding{{codec->name, choice.options, choice.copiesSound},
                  format,
                  isStill,
                  codec->id == AV_CODEC_ID_MJPEG,
                  muxer->audio_codec != AV_CODEC_ID_NONE};
}

}  // namespace tools
