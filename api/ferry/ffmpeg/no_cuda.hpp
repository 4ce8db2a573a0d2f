#pragma once

#include <string>

#include <ferry/ffmpeg/libav.hpp>
#include <ferry/stream.hpp>

// For a backend that cannot reach CUDA's memory.
namespace ferry::inline FERRY_ABI::ffmpeg::detail {

inline Status cudaIsAbsent() {
  return refusal("the " + std::string(kBackendName) +
                     " backend cannot share CUDA frames with FFmpeg; decode in software, or call "
                     "av_hwframe_transfer_data",
                 ErrType::UnsupportedAction);
}

inline PotentialValue<UniqueAVBuffer> createDevice(Device /*device*/) { return cudaIsAbsent(); }

template <typename Order>
Status withStreamOf(const AVHWDeviceContext& /*context*/, Device /*device*/, const Order& /*order*/) {
  return cudaIsAbsent();
}

}  // namespace ferry::inline FERRY_ABI::ffmpeg::detail
