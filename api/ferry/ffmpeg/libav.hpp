#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/hwcontext.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixdesc.h>
}

#include <ferry/potential_value.hpp>

#if LIBAVUTIL_VERSION_INT < AV_VERSION_INT(57, 28, 100)
#error "Ferry needs FFmpeg 5.1 or later"
#endif

// FFmpeg's objects with owners, and its errors as a Status.
namespace ferry::inline FERRY_ABI::ffmpeg {

namespace detail {

/// For those of FFmpeg's functions that free an object and clear the pointer to it.
template <auto Free>
struct Freeing {
  template <typename Object>
  void operator()(Object* object) const {
    Free(&object);
  }
};

inline Status refusal(std::string message, ErrType type = ErrType::InvalidConfiguration) {
  return {Origin::ExternalModule, type, std::move(message)};
}

}  // namespace detail

using UniqueAVFrame = std::unique_ptr<AVFrame, detail::Freeing<av_frame_free>>;
using UniqueAVBuffer = std::unique_ptr<AVBufferRef, detail::Freeing<av_buffer_unref>>;
using UniqueAVPacket = std::unique_ptr<AVPacket, detail::Freeing<av_packet_free>>;
using UniqueAVCodecContext = std::unique_ptr<AVCodecContext, detail::Freeing<avcodec_free_context>>;
/// Of a file that is read.
using UniqueAVInput = std::unique_ptr<AVFormatContext, detail::Freeing<avformat_close_input>>;

/// Success for a result that is not negative, and else FFmpeg's words for it after `what`.
inline Status check(int result, std::string_view what) {
  if (result >= 0) {
    return Status::OK();
  }
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(result, text.data(), text.size());
  return {Origin::ExternalModule, result == AVERROR(ENOMEM) ? ErrType::OutOfResources : ErrType::RuntimeError,
          std::string(what) + ": " + text.data()};
}

/// For what FFmpeg's allocating functions give.
inline Status checkAllocated(const void* object, std::string_view what) {
  return check(object != nullptr ? 0 : AVERROR(ENOMEM), what);
}

}  // namespace ferry::inline FERRY_ABI::ffmpeg
