// The commonest conversions as single loops from memory to memory, which a CPU runs at the memory's speed. The portable
// kernel passes through arrays instead, which is slower. An item is two by two pixels.

#include <cstdint>
#include <cstring>

#include "picture/convert/launch_conversion.hpp"
#include "runtime/launch/enqueue.hpp"
#include "runtime/seam/native_kernels.hpp"

namespace ferry::inline FERRY_ABI::kernels {
namespace {

template <typename T>
FERRY_INLINE uint loadAt(ConstPlane plane, long index, int y) {
  T value = 0;
  std::memcpy(&value, plane.data + y * plane.pitch + index * long{sizeof(T)}, sizeof(T));
  return value;
}

template <typename T>
FERRY_INLINE void storeAt(Plane plane, long index, int y, uint bits) {
  const auto value = static_cast<T>(bits);
  std::memcpy(plane.data + y * plane.pitch + index * long{sizeof(T)}, &value, sizeof(T));
}

FERRY_INLINE float byteOf(uint bits, int index) {
  return static_cast<float>(static_cast<int>(bits >> (8 * index) & 0xFFU));
}

/// The two bytes above it are zero, and the top one is not.
FERRY_INLINE uint byteFrom(float4 weights, float first, float second, float third) {
  return levelOfShare(saturate(mapColour(weights, first, second, third)), 255.0F);
}

/// For three bytes that are masked where they lie in a word. Powers of two change no rounding.
FERRY_INLINE float4 forBytesInPlace(float4 weights) {
  return {weights.x, weights.y * 0x1p-8F, weights.z * 0x1p-16F, weights.w};
}

FERRY_INLINE void yuv420ToRgba(Item item, int planar, ColourMap colours, Plane dst, ConstPlane luma, ConstPlane second,
                               ConstPlane third) {
  const uint chroma = planar != 0 ? loadAt<uchar>(second, item.x, item.y) | loadAt<uchar>(third, item.x, item.y) << 8U
                                  : loadAt<ushort>(second, item.x, item.y);
  FERRY_UNROLL
  for (int row = 0; row < 2; ++row) {
    const int y = min(2 * item.y + row, luma.height - 1);
    const uint pair = loadAt<ushort>(luma, item.x, y);
    FERRY_UNROLL
    for (int column = 0; column < 2; ++column) {
      uint pixel = 0xFF000000U;
      FERRY_UNROLL
      for (int channel = 0; channel < 3; ++channel) {
        pixel |= byteFrom(colours.weights[channel], byteOf(pair, column), byteOf(chroma, 0), byteOf(chroma, 1))
                 << (8 * channel);
      }
      storeAt<uint>(dst, 2L * item.x + column, y, pixel);
    }
  }
}

FERRY_INLINE void rgbaToYuv420(Item item, int planar, ColourMap colours, Plane luma, Plane second, Plane third,
                               ConstPlane src) {
  float sums[3] = {};
  FERRY_UNROLL
  for (int row = 0; row < 2; ++row) {
    const int y = min(2 * item.y + row, src.height - 1);
    uint pair = 0;
    FERRY_UNROLL
    for (int column = 0; column < 2; ++column) {
      const uint pixel = loadAt<uint>(src, 2L * item.x + column, y);
      float values[3];
      FERRY_UNROLL
      for (int channel = 0; channel < 3; ++channel) {
        values[channel] = static_cast<float>(static_cast<int>(pixel & 0xFFU << (8 * channel)));
        sums[channel] = row + column == 0 ? values[channel] : sums[channel] + values[channel];
      }
      pair |= byteFrom(forBytesInPlace(colours.weights[0]), values[0], values[1], values[2]) << (8 * column);
    }
    storeAt<ushort>(luma, item.x, y, pair);
  }
  const uint low = byteFrom(forBytesInPlace(colours.weights[1]), sums[0], sums[1], sums[2]);
  const uint high = byteFrom(forBytesInPlace(colours.weights[2]), sums[0], sums[1], sums[2]);
  if (planar != 0) {
    storeAt<uchar>(second, item.x, item.y, low);
    storeAt<uchar>(third, item.x, item.y, high);
  } else {
    storeAt<ushort>(second, item.x, item.y, low | high << 8U);
  }
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::kernels

namespace ferry::inline FERRY_ABI::backend {

PotentialValue<bool> convertNatively(detail::Encoder& encoder, const detail::ConversionLaunch& launch) {
  const bool toRgba = launch.job.to == kernels::LayoutRgba;
  const int yuv = toRgba ? launch.job.from : launch.job.to;
  const bool covered = (toRgba || launch.job.from == kernels::LayoutRgba) &&
                       (yuv == kernels::LayoutNv12 || yuv == kernels::LayoutI420) &&
                       launch.reading == kernels::ReadNearest && launch.writing == kernels::WriteMean;
  // Neither a field nor bottom-up.
  const auto hasPlainRows = [](const detail::KernelFrame& frame) {
    return frame.shape.components[0].pitch == static_cast<long>(frame.planes[0].layout.pitchBytes);
  };
  if (!covered || !hasPlainRows(launch.dst) || !hasPlainRows(launch.src) || launch.dst.shape.width % 2 != 0) {
    return false;
  }
  const Range items = Range(launch.dst.shape.width / 2, (launch.dst.shape.height + 1) / 2).grouped({256, 1});
  const auto& dst = launch.dst.planes;
  const auto& src = launch.src.planes;
  const kernels::ColourMap& colours = launch.src.shape.colours;
  const auto run = [&](auto planar) {
    return toRgba
               ? detail::enqueue<kernels::yuv420ToRgba>(encoder, items, planar, colours, dst[0], src[0], src[1], src[2])
               : detail::enqueue<kernels::rgbaToYuv420>(encoder, items, planar, colours, dst[0], dst[1], dst[2],
                                                        src[0]);
  };
  FERRY_TRY(yuv == kernels::LayoutI420 ? run(constant<1>) : run(constant<0>));
  return true;
}

}  // namespace ferry::inline FERRY_ABI::backend
