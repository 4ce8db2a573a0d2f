#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <ferry/frame.hpp>

// OpenGL's textures and buffers as Ferry's; see docs/opengl.md. Every call here, and each destructor, needs a current
// context of OpenGL 4.5 or later that has the object. None changes that context's state.
namespace ferry::inline FERRY_ABI {

/// OpenGL's GLuint for an object.
using GLName = std::uint32_t;

/// With Write the contents start unspecified, so write all of it. With Read, write nothing.
enum class GLAccess : std::uint8_t { Read, Write, ReadWrite };

enum class GLSharing : std::uint8_t {
  /// In place on a device with the capability `openGLSharing`, where the context must then be. Elsewhere as below.
  Best,
  /// Mapping and unmapping copy through page-locked memory. That works with a context on any GPU.
  ThroughHost,
};

struct GLOptions {
  /// For error messages and statistics.
  std::string_view name = "OpenGL";
  Device device{};
  GLSharing sharing = GLSharing::Best;
};

namespace detail {

class GLRegistration;
enum class GLKind : std::uint8_t { Texture, Cubemap, Buffer };

namespace bases {

/// What all registered objects have in common. It is for one thread at a time. Dropping a mapped one unmaps it, but
/// cannot report a failure.
class FERRY_API GLObject {
 public:
  /// OpenGL's later commands come after the stream's work so far. It must be the stream that it was mapped on. All
  /// handles from the mapping go stale. After a failure it is still mapped.
  Status unmap(Stream stream);

  bool isMapped() const;
  /// Whether mapping makes no copy.
  bool isShared() const;

 protected:
  Status registerAs(GLKind kind, GLName object, const GLOptions& options);
  PotentialValue<Area> mapArea(Stream stream, GLAccess access);
  PotentialValue<Frame> mapAsFrame(const FrameSpec& spec, Stream stream, GLAccess access);
  /// Of one face, and without memory.
  Area extent() const;

 private:
  struct Unregister {
    FERRY_API void operator()(GLRegistration* registration) const;
  };
  std::unique_ptr<GLRegistration, Unregister> registration_;
};

}  // namespace bases

using bases::GLObject;

}  // namespace detail

// Work that is queued on the stream after a `map` comes after OpenGL's earlier commands. Until `unmap`, OpenGL must
// leave the object alone. Rows are in OpenGL's order, so row 0 is at t = 0.

/// Level 0 of a 2D texture with 1, 2 or 4 channels: GL_R8 to GL_RGBA32F, or GL_SRGB8_ALPHA8 as its stored bytes.
class FERRY_API GLTexture : public detail::GLObject {
 public:
  static PotentialValue<GLTexture> create(GLName texture, const GLOptions& options = {});

  std::size_t width() const { return extent().layout.widthBytes / format().bytes(); }
  std::size_t height() const { return extent().layout.height; }
  TexelFormat format() const { return extent().format; }

  /// Dropping the Surface does not unmap.
  PotentialValue<Surface> map(Stream stream, GLAccess access);
  /// As a frame of one plane, with as many pixels as the texture has texels.
  PotentialValue<Frame> mapFrame(Stream stream, GLAccess access, PixelFormat format = PixelFormat::RGBA,
                                 const ColourTags& colour = {});
};

/// Level 0 of a cubemap, in the same formats.
class FERRY_API GLCubemap : public detail::GLObject {
 public:
  static PotentialValue<GLCubemap> create(GLName texture, const GLOptions& options = {});

  std::size_t length() const { return extent().layout.height; }
  TexelFormat format() const { return extent().format; }

  PotentialValue<CubemapSurface> map(Stream stream, GLAccess access);
};

class FERRY_API GLBuffer : public detail::GLObject {
 public:
  static PotentialValue<GLBuffer> create(GLName buffer, const GLOptions& options = {});

  std::size_t bytes() const { return extent().layout.widthBytes; }

  PotentialValue<Buffer<std::byte>> map(Stream stream, GLAccess access);
  /// As a frame that lies packed from its start.
  PotentialValue<Frame> mapFrame(Stream stream, GLAccess access, const FrameSpec& spec) {
    return mapAsFrame(spec, stream, access);
  }
};

}  // namespace ferry::inline FERRY_ABI
