#pragma once

#include <cstddef>
#include <cstdint>

#include <ferry/potential_value.hpp>

// The little of OpenGL 4.5 that Ferry calls. It is looked up at run time, so the library neither links OpenGL nor needs
// its headers.
namespace ferry::inline FERRY_ABI::detail::gl {

using Name = std::uint32_t;

enum Enum : std::uint32_t {
  Version = 0x1F02,

  Texture2D = 0x0DE1,
  TextureCubeMap = 0x8513,
  TextureWidth = 0x1000,
  TextureHeight = 0x1001,
  TextureInternalFormat = 0x1003,
  TextureBinding2D = 0x8069,
  TextureBindingCubeMap = 0x8514,

  BufferSize = 0x8764,
  BufferMapped = 0x88BC,
  BufferImmutableStorage = 0x821F,
  StreamCopy = 0x88E2,
  PixelPackBuffer = 0x88EB,
  PixelUnpackBuffer = 0x88EC,
  PixelPackBufferBinding = 0x88ED,
  PixelUnpackBufferBinding = 0x88EF,

  UnpackSwapBytes = 0x0CF0,
  UnpackRowLength = 0x0CF2,
  UnpackSkipRows = 0x0CF3,
  UnpackSkipPixels = 0x0CF4,
  UnpackAlignment = 0x0CF5,
  UnpackSkipImages = 0x806D,
  UnpackImageHeight = 0x806E,
  PackSwapBytes = 0x0D00,
  PackRowLength = 0x0D02,
  PackSkipRows = 0x0D03,
  PackSkipPixels = 0x0D04,
  PackAlignment = 0x0D05,
  PackSkipImages = 0x806B,
  PackImageHeight = 0x806C,

  UnsignedByte = 0x1401,
  UnsignedShort = 0x1403,
  Float = 0x1406,
  HalfFloat = 0x140B,
  Red = 0x1903,
  Rg = 0x8227,
  Rgba = 0x1908,

  R8 = 0x8229,
  R16 = 0x822A,
  Rg8 = 0x822B,
  Rg16 = 0x822C,
  R16F = 0x822D,
  R32F = 0x822E,
  Rg16F = 0x822F,
  Rg32F = 0x8230,
  Rgba8 = 0x8058,
  Rgba16 = 0x805B,
  Rgba32F = 0x8814,
  Rgba16F = 0x881A,
  Srgb8Alpha8 = 0x8C43,
};

struct Functions {
  const char* (*getString)(Enum name);
  Enum (*takeError)();
  void (*getInteger)(Enum name, int* value);
  void (*pixelStore)(Enum name, int value);
  void (*bindBuffer)(Enum target, Name buffer);

  std::uint8_t (*isTexture)(Name texture);
  void (*bindTexture)(Enum target, Name texture);
  void (*getLevelParameter)(Name texture, int level, Enum name, int* value);
  void (*readTexture)(Name texture, int level, Enum format, Enum type, int bytes, void* texels);
  void (*writeTexture)(Name texture, int level, int x, int y, int width, int height, Enum format, Enum type,
                       const void* texels);
  void (*writeFaces)(Name texture, int level, int x, int y, int face, int width, int height, int faces, Enum format,
                     Enum type, const void* texels);

  std::uint8_t (*isBuffer)(Name buffer);
  void (*getBufferParameter)(Name buffer, Enum name, std::int64_t* value);
  void (*createBuffers)(int count, Name* buffers);
  void (*deleteBuffers)(int count, const Name* buffers);
  void (*defineBuffer)(Name buffer, std::ptrdiff_t bytes, const void* data, Enum usage);
  void (*readBuffer)(Name buffer, std::ptrdiff_t offset, std::ptrdiff_t bytes, void* data);
  void (*writeBuffer)(Name buffer, std::ptrdiff_t offset, std::ptrdiff_t bytes, const void* data);
  void (*copyBuffer)(Name from, Name to, std::ptrdiff_t fromOffset, std::ptrdiff_t toOffset, std::ptrdiff_t bytes);
};

/// Fails unless the calling thread has a context that they work in.
PotentialValue<const Functions*> ofCurrentContext();

}  // namespace ferry::inline FERRY_ABI::detail::gl
