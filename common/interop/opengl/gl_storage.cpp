#include "interop/opengl/gl_storage.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct GLFormat {
  gl::Enum internal;
  TexelFormat texel;
};

constexpr auto kGLFormats = std::to_array<GLFormat>({
    {gl::R8, TexelFormat::R8},
    {gl::Rg8, TexelFormat::RG8},
    {gl::Rgba8, TexelFormat::RGBA8},
    {gl::Srgb8Alpha8, TexelFormat::RGBA8},
    {gl::Red, TexelFormat::R8},
    {gl::Rg, TexelFormat::RG8},
    {gl::Rgba, TexelFormat::RGBA8},
    {gl::R16, TexelFormat::R16},
    {gl::Rg16, TexelFormat::RG16},
    {gl::Rgba16, TexelFormat::RGBA16},
    {gl::R16F, TexelFormat::R16F},
    {gl::Rg16F, TexelFormat::RG16F},
    {gl::Rgba16F, TexelFormat::RGBA16F},
    {gl::R32F, TexelFormat::R32F},
    {gl::Rg32F, TexelFormat::RG32F},
    {gl::Rgba32F, TexelFormat::RGBA32F},
});

gl::Enum glChannelsOf(TexelFormat format) {
  return std::array{gl::Red, gl::Rg, gl::Rgba}[static_cast<std::size_t>(format.channels / 2)];
}

gl::Enum glTypeOf(TexelFormat format) {
  return std::array{gl::UnsignedByte, gl::UnsignedShort, gl::HalfFloat,
                    gl::Float}[static_cast<std::size_t>(format.type)];
}

/// The context's state for one direction of pixel transfers. The alignment comes first.
struct PixelStore {
  gl::Enum buffer, binding;
  std::array<gl::Enum, 7> settings;
};

constexpr PixelStore kPacking{gl::PixelPackBuffer,
                              gl::PixelPackBufferBinding,
                              {gl::PackAlignment, gl::PackSwapBytes, gl::PackRowLength, gl::PackSkipRows,
                               gl::PackSkipPixels, gl::PackSkipImages, gl::PackImageHeight}};
constexpr PixelStore kUnpacking{gl::PixelUnpackBuffer,
                                gl::PixelUnpackBufferBinding,
                                {gl::UnpackAlignment, gl::UnpackSwapBytes, gl::UnpackRowLength, gl::UnpackSkipRows,
                                 gl::UnpackSkipPixels, gl::UnpackSkipImages, gl::UnpackImageHeight}};

/// Calls `transfer()` with the context set to packed host memory, and then puts the application's state back.
template <typename Transfer>
void withPackedRows(const gl::Functions& functions, const PixelStore& store, const Transfer& transfer) {
  int buffer = 0;
  std::array<int, 7> before{};
  functions.getInteger(store.binding, &buffer);
  functions.bindBuffer(store.buffer, 0);
  for (std::size_t index = 0; index < before.size(); ++index) {
    functions.getInteger(store.settings[index], &before[index]);
    functions.pixelStore(store.settings[index], index == 0 ? 1 : 0);
  }
  transfer();
  for (std::size_t index = 0; index < before.size(); ++index) {
    functions.pixelStore(store.settings[index], before[index]);
  }
  functions.bindBuffer(store.buffer, static_cast<gl::Name>(buffer));
}

std::int64_t bufferParameter(const gl::Functions& functions, GLName buffer, gl::Enum name) {
  std::int64_t value = 0;
  functions.getBufferParameter(buffer, name, &value);
  return value;
}

PotentialValue<GLStorage> inspectBuffer(const gl::Functions& functions, GLName buffer) {
  if (functions.isBuffer(buffer) == 0) {
    return invalid("{} is no buffer of the current OpenGL context", buffer);
  }
  const std::int64_t bytes = bufferParameter(functions, buffer, gl::BufferSize);
  if (bytes <= 0 || bufferParameter(functions, buffer, gl::BufferMapped) != 0) {
    return invalid("buffer {} {}", buffer, bytes <= 0 ? "has no storage yet" : "is mapped by OpenGL");
  }
  return GLStorage{GLKind::Buffer, buffer, static_cast<std::size_t>(bytes)};
}

/// By trying, because Mesa 22 tells a texture's target only in the core profile.
bool bindsTo(const gl::Functions& functions, GLName texture, gl::Enum target, gl::Enum binding) {
  int before = 0;
  int after = 0;
  functions.getInteger(binding, &before);
  functions.bindTexture(target, texture);
  functions.getInteger(binding, &after);
  functions.bindTexture(target, static_cast<gl::Name>(before));
  const bool bound = static_cast<GLName>(after) == texture;
  if (!bound) {
    functions.takeError();
  }
  return bound;
}

PotentialValue<GLStorage> inspectTexture(const gl::Functions& functions, GLKind kind, GLName texture) {
  if (functions.isTexture(texture) == 0) {
    return invalid("{} is no texture of the current OpenGL context", texture);
  }
  const bool isCubemap = kind == GLKind::Cubemap;
  if (!(isCubemap ? bindsTo(functions, texture, gl::TextureCubeMap, gl::TextureBindingCubeMap)
                  : bindsTo(functions, texture, gl::Texture2D, gl::TextureBinding2D))) {
    return invalid("the target of texture {} is not {}", texture, isCubemap ? "GL_TEXTURE_CUBE_MAP" : "GL_TEXTURE_2D");
  }
  const auto ofLevel = [&](gl::Enum name) {
    int value = 0;
    functions.getLevelParameter(texture, 0, name, &value);
    return static_cast<std::uint32_t>(value);
  };
  const std::uint32_t internal = ofLevel(gl::TextureInternalFormat);
  const auto* const known = std::ranges::find(kGLFormats, static_cast<gl::Enum>(internal), &GLFormat::internal);
  GLStorage storage{kind, texture, ofLevel(gl::TextureWidth), ofLevel(gl::TextureHeight)};
  if (storage.bytes() == 0) {
    return invalid("texture {} has no storage yet", texture);
  }
  if (known == kGLFormats.end()) {
    return failure(ErrType::UnsupportedAction,
                   "texture {} has the format {:#06x}; it needs 1, 2 or 4 channels that are normalised 8 or 16 bits or "
                   "floats, such as GL_RGBA8",
                   texture, internal);
  }
  storage.format = known->texel;
  storage.isSrgb = known->internal == gl::Srgb8Alpha8;
  if (storage.bytes() > INT_MAX) {
    return invalid("texture {} has {} bytes, and OpenGL reads at most {}", texture, storage.bytes(), INT_MAX);
  }
  return storage;
}

}  // namespace

PotentialValue<GLStorage> GLStorage::inspect(const gl::Functions& functions, GLKind kind, GLName object) {
  return kind == GLKind::Buffer ? inspectBuffer(functions, object) : inspectTexture(functions, kind, object);
}

void GLStorage::read(const gl::Functions& functions, std::byte* into) const {
  if (kind == GLKind::Buffer) {
    functions.readBuffer(object, 0, static_cast<std::ptrdiff_t>(width), into);
    return;
  }
  withPackedRows(functions, kPacking, [&] {
    functions.readTexture(object, 0, glChannelsOf(format), glTypeOf(format), static_cast<int>(bytes()), into);
  });
}

void GLStorage::write(const gl::Functions& functions, const std::byte* from) const {
  if (kind != GLKind::Buffer) {
    const auto across = static_cast<int>(width);
    const auto down = static_cast<int>(height);
    withPackedRows(functions, kUnpacking, [&] {
      if (kind == GLKind::Cubemap) {
        functions.writeFaces(object, 0, 0, 0, 0, across, down, kCubeFaces, glChannelsOf(format), glTypeOf(format),
                             from);
      } else {
        functions.writeTexture(object, 0, 0, 0, across, down, glChannelsOf(format), glTypeOf(format), from);
      }
    });
    return;
  }
  const auto count = static_cast<std::ptrdiff_t>(width);
  if (bufferParameter(functions, object, gl::BufferImmutableStorage) == 0) {
    functions.writeBuffer(object, 0, count, from);
    return;
  }
  // Immutable storage may refuse the host's bytes, but never another buffer's.
  gl::Name between = 0;
  functions.createBuffers(1, &between);
  functions.defineBuffer(between, count, from, gl::StreamCopy);
  functions.copyBuffer(between, object, 0, 0, count);
  functions.deleteBuffers(1, &between);
}

}  // namespace ferry::inline FERRY_ABI::detail
