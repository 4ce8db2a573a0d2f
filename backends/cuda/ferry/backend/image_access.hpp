#pragma once

#include <ferry/kernel/parameters.hpp>
#include <ferry/kernel/texel_codec.hpp>

#ifdef __CUDACC__

namespace ferry::inline FERRY_ABI::backend {

// Surface instructions move as many bytes as they are given, whatever the array's format.

template <typename Bits>
__device__ FERRY_INLINE Bits readRaw(const Image& image, int xBytes, int y, int face) {
  if (image.cubemap) {
    return surfCubemapread<Bits>(image.surface, xBytes, y, face);
  }
  return surf2Dread<Bits>(image.surface, xBytes, y);
}

template <typename Bits>
__device__ FERRY_INLINE void writeRaw(const Image& image, int xBytes, int y, int face, Bits bits) {
  if (image.cubemap) {
    surfCubemapwrite(bits, image.surface, xBytes, y, face);
  } else {
    surf2Dwrite(bits, image.surface, xBytes, y);
  }
}

__device__ FERRY_INLINE kernels::uint4 readRun(const Image& image, int xBytes, int y, int face, int bytes) {
  if (bytes == 16) {
    const auto bits = readRaw<::uint4>(image, xBytes, y, face);
    return {bits.x, bits.y, bits.z, bits.w};
  }
  if (bytes == 8) {
    const auto bits = readRaw<::uint2>(image, xBytes, y, face);
    return {bits.x, bits.y, 0, 0};
  }
  if (bytes == 4) {
    return {readRaw<unsigned>(image, xBytes, y, face), 0, 0, 0};
  }
  if (bytes == 2) {
    return {readRaw<unsigned short>(image, xBytes, y, face), 0, 0, 0};
  }
  return {readRaw<unsigned char>(image, xBytes, y, face), 0, 0, 0};
}

__device__ FERRY_INLINE void writeRun(const Image& image, int xBytes, int y, int face, int bytes, kernels::uint4 bits) {
  if (bytes == 16) {
    writeRaw(image, xBytes, y, face, ::uint4{bits.x, bits.y, bits.z, bits.w});
  } else if (bytes == 8) {
    writeRaw(image, xBytes, y, face, ::uint2{bits.x, bits.y});
  } else if (bytes == 4) {
    writeRaw(image, xBytes, y, face, bits.x);
  } else if (bytes == 2) {
    writeRaw(image, xBytes, y, face, static_cast<unsigned short>(bits.x));
  } else {
    writeRaw(image, xBytes, y, face, static_cast<unsigned char>(bits.x));
  }
}

__device__ FERRY_INLINE void writeInside(const Image& image, int face, int x, int y, kernels::float4 value) {
  if (x >= 0 && x < image.width && y >= 0 && y < image.height) {
    const int bytes = static_cast<int>(image.format.bytes());
    writeRun(image, x * bytes, y, face, bytes, encodeTexel(value, image.format.type));
  }
}

__device__ FERRY_INLINE int rowInFace(const Image& image, const kernels::TexelRun& run) {
  return image.cubemap ? run.y - run.face * image.height : run.y;
}

__device__ FERRY_INLINE kernels::float4 fetch(const Image& image, cudaTextureObject_t texture, float x, float y) {
  const auto texel = tex2D<::float4>(texture, x, y);
  return completeChannels({texel.x, texel.y, texel.z, texel.w}, image.format.channels);
}

}  // namespace ferry::inline FERRY_ABI::backend

namespace ferry::inline FERRY_ABI::kernels {

__device__ inline int surfaceWidth(const backend::Image& surface) { return surface.width; }
__device__ inline int surfaceHeight(const backend::Image& surface) { return surface.height; }

__device__ inline float4 readTexel(const SurfaceIn& surface, int x, int y) {
  return backend::fetch(surface, surface.nearestTexture, static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
}

__device__ inline float4 readFace(const CubemapIn& cubemap, int face, int x, int y) {
  const int bytes = static_cast<int>(cubemap.format.bytes());
  const int last = cubemap.width - 1;
  return backend::decodeTexel(
      backend::readRun(cubemap, clamp(x, 0, last) * bytes, clamp(y, 0, last), clamp(face, 0, 5), bytes),
      cubemap.format);
}

__device__ inline float4 filterTexels(const SurfaceIn& surface, float x, float y) {
  return backend::fetch(surface, surface.linearTexture, x, y);
}

__device__ inline void writeTexel(const SurfaceOut& surface, int x, int y, float4 value) {
  backend::writeInside(surface, 0, x, y, value);
}

__device__ inline void writeFace(const CubemapOut& cubemap, int face, int x, int y, float4 value) {
  if (face >= 0 && face < 6) {
    backend::writeInside(cubemap, face, x, y, value);
  }
}

__device__ inline uint4 readBits(const SurfaceIn& surface, TexelRun run) {
  return backend::readRun(surface, run.xBytes, backend::rowInFace(surface, run), run.face, run.bytes);
}

__device__ inline void writeBits(const SurfaceOut& surface, TexelRun run, uint4 bits) {
  backend::writeRun(surface, run.xBytes, backend::rowInFace(surface, run), run.face, run.bytes, bits);
}

}  // namespace ferry::inline FERRY_ABI::kernels

#endif
