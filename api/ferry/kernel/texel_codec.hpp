#pragma once

#include <ferry/kernel/math.hpp>
#include <ferry/texel_format.hpp>

// Between a texel's stored bits and its four floats, for backends whose hardware does not convert.
namespace ferry::inline FERRY_ABI::backend {

/// Gives the channels that the format lacks their fixed values.
FERRY_DEVICE FERRY_INLINE kernels::float4 completeChannels(kernels::float4 texel, int channels) {
  if (channels == 4) {
    return texel;
  }
  return {texel.x, channels == 2 ? texel.y : 0.0F, 0.0F, 1.0F};
}

FERRY_DEVICE FERRY_INLINE kernels::float4 decodeTexel(kernels::uint4 bits, TexelFormat format) {
  using kernels::as_float;
  using kernels::halfToFloat;
  const kernels::ushort4 words = kernels::convert_ushort4(kernels::uint4{bits.x, bits.x >> 16U, bits.y, bits.y >> 16U});
  const kernels::uchar4 bytes =
      kernels::convert_uchar4(kernels::uint4{bits.x, bits.x >> 8U, bits.x >> 16U, bits.x >> 24U});
  kernels::float4 texel{as_float(bits.x), as_float(bits.y), as_float(bits.z), as_float(bits.w)};
  if (format.type == ChannelType::U8) {
    texel = kernels::convert_float4(bytes) / 255.0F;
  } else if (format.type == ChannelType::U16) {
    texel = kernels::convert_float4(words) / 65535.0F;
  } else if (format.type == ChannelType::F16) {
    texel = {halfToFloat(words.x), halfToFloat(words.y), halfToFloat(words.z), halfToFloat(words.w)};
  }
  return completeChannels(texel, format.channels);
}

FERRY_DEVICE FERRY_INLINE unsigned encodeChannel(float value, ChannelType type) {
  if (type == ChannelType::F32) {
    return kernels::as_uint(value);
  }
  if (type == ChannelType::F16) {
    return kernels::floatToHalf(value);
  }
  const float white = type == ChannelType::U8 ? 255.0F : 65535.0F;
  return static_cast<unsigned>(kernels::rint(kernels::clamp(value, 0.0F, 1.0F) * white));
}

FERRY_DEVICE FERRY_INLINE kernels::uint4 encodeTexel(kernels::float4 texel, ChannelType type) {
  const kernels::uint4 channels{encodeChannel(texel.x, type), encodeChannel(texel.y, type),
                                encodeChannel(texel.z, type), encodeChannel(texel.w, type)};
  if (type == ChannelType::F32) {
    return channels;
  }
  if (type == ChannelType::U8) {
    return {channels.x | channels.y << 8U | channels.z << 16U | channels.w << 24U, 0, 0, 0};
  }
  return {channels.x | channels.y << 16U, channels.z | channels.w << 16U, 0, 0};
}

}  // namespace ferry::inline FERRY_ABI::backend
