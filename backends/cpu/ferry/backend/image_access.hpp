#pragma once

#include <cstddef>
#include <cstring>

#include <ferry/kernel/parameters.hpp>
#include <ferry/kernel/texel_codec.hpp>

namespace ferry::inline FERRY_ABI::backend {

inline unsigned char* addressIn(const Image& image, int xBytes, int row) {
  const std::size_t pitch = static_cast<std::size_t>(image.width) * image.format.bytes();
  return image.texels + static_cast<std::size_t>(row) * pitch + xBytes;
}

/// Each size is a constant, so that this is one move and not a call.
FERRY_INLINE void moveBits(void* to, const void* from, std::size_t bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else if (bytes == 16) {
    std::memcpy(to, from, 16);
  } else if (bytes == 8) {
    std::memcpy(to, from, 8);
  } else if (bytes == 2) {
    std::memcpy(to, from, 2);
  } else {
    std::memcpy(to, from, 1);
  }
}

inline kernels::float4 readClamped(const Image& image, int face, int x, int y) {
  const int xBytes = kernels::clamp(x, 0, image.width - 1) * static_cast<int>(image.format.bytes());
  kernels::uint4 bits{};
  moveBits(&bits, addressIn(image, xBytes, face * image.height + kernels::clamp(y, 0, image.height - 1)),
           image.format.bytes());
  return decodeTexel(bits, image.format);
}

inline void writeInside(const Image& image, int face, int x, int y, kernels::float4 value) {
  if (x >= 0 && x < image.width && y >= 0 && y < image.height) {
    const kernels::uint4 bits = encodeTexel(value, image.format.type);
    moveBits(addressIn(image, x * static_cast<int>(image.format.bytes()), face * image.height + y), &bits,
             image.format.bytes());
  }
}

}  // namespace ferry::inline FERRY_ABI::backend

namespace ferry::inline FERRY_ABI::kernels {

inline int surfaceWidth(const backend::Image& surface) { return surface.width; }
inline int surfaceHeight(const backend::Image& surface) { return surface.height; }

inline float4 readTexel(const SurfaceIn& surface, int x, int y) { return backend::readClamped(surface, 0, x, y); }

inline float4 readFace(const CubemapIn& cubemap, int face, int x, int y) {
  return backend::readClamped(cubemap, clamp(face, 0, 5), x, y);
}

inline float4 filterTexels(const SurfaceIn& surface, float x, float y) {
  const float left = floor(x - 0.5F);
  const float top = floor(y - 0.5F);
  const int column = static_cast<int>(left);
  const int row = static_cast<int>(top);
  const float across = x - 0.5F - left;
  return mix(mix(readTexel(surface, column, row), readTexel(surface, column + 1, row), across),
             mix(readTexel(surface, column, row + 1), readTexel(surface, column + 1, row + 1), across), y - 0.5F - top);
}

inline void writeTexel(const SurfaceOut& surface, int x, int y, float4 value) {
  backend::writeInside(surface, 0, x, y, value);
}

inline void writeFace(const CubemapOut& cubemap, int face, int x, int y, float4 value) {
  if (face >= 0 && face < 6) {
    backend::writeInside(cubemap, face, x, y, value);
  }
}

inline uint4 readBits(const SurfaceIn& surface, TexelRun run) {
  uint4 bits{};
  backend::moveBits(&bits, backend::addressIn(surface, run.xBytes, run.y), static_cast<std::size_t>(run.bytes));
  return bits;
}

inline void writeBits(const SurfaceOut& surface, TexelRun run, uint4 bits) {
  backend::moveBits(backend::addressIn(surface, run.xBytes, run.y), &bits, static_cast<std::size_t>(run.bytes));
}

}  // namespace ferry::inline FERRY_ABI::kernels
