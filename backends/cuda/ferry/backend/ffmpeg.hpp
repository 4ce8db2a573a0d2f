#pragma once

#include <cuda.h>

#include <ferry/ffmpeg/libav.hpp>
#include <ferry/native.hpp>

extern "C" {
#include <libavutil/hwcontext_cuda.h>
}

namespace ferry::inline FERRY_ABI::ffmpeg::detail {

/// FFmpeg's own way to the primary context sets that context's flags, and so fails once anything else has started it.
inline PotentialValue<UniqueAVBuffer> createDevice(Device device) {
  FERRY_TRY_ASSIGN(CUcontext context, primaryContext(device));
  FERRY_TRY_ASSIGN(UniqueStream stream, UniqueStream::create({.device = device, .name = "FFmpeg"}));
  UniqueAVBuffer buffer(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
  if (!buffer) {
    return refusal("this FFmpeg was built without CUDA", ErrType::UnsupportedAction);
  }
  auto& theirs = *reinterpret_cast<AVHWDeviceContext*>(buffer->data);
  auto& native = *static_cast<AVCUDADeviceContext*>(theirs.hwctx);
  native.cuda_ctx = context;
  native.stream = stream->get();
  theirs.user_opaque = new UniqueStream(std::move(stream));
  theirs.free = [](AVHWDeviceContext* freed) { delete static_cast<UniqueStream*>(freed->user_opaque); };
  FERRY_TRY(check(av_hwdevice_ctx_init(buffer.get()), "av_hwdevice_ctx_init"));
  return buffer;
}

/// Calls `order(Stream)` with the stream that FFmpeg works on.
template <typename Order>
Status withStreamOf(const AVHWDeviceContext& context, Device device, const Order& order) {
  const auto& native = *static_cast<const AVCUDADeviceContext*>(context.hwctx);
  FERRY_TRY_ASSIGN(CUcontext own, primaryContext(device));
  if (native.cuda_ctx != own) {
    return refusal(
        "the AVFrame belongs to another CUDA context than the stream's device; give FFmpeg the one from "
        "ferry::ffmpeg::createHardwareDevice");
  }
  FERRY_TRY_ASSIGN(const Stream theirs, adoptStream(native.stream, device));
  const UniqueStream owner(theirs);
  return order(theirs);
}

}  // namespace ferry::inline FERRY_ABI::ffmpeg::detail
