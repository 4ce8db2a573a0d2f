// A program of its own, since OpenGL is optional. What OpenGL's own calls write and read is the reference.

#include <ferry/opengl.hpp>

#include "support/egl_context.hpp"
#include "support/frames.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

/// Runs the test with each way of sharing, in each profile, and requires that OpenGL saw no error.
void withOpenGL(const std::function<void(const GLOptions&, Stream)>& test) {
  for (const EGLint profile : {EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT}) {
    for (const GLSharing sharing : {GLSharing::Best, GLSharing::ThroughHost}) {
      const EglContext context(profile);
      if (!context.exists()) {
        skip("EGL has no device with OpenGL 4.5");
        return;
      }
      INFO("profile ", profile, ", sharing ", static_cast<int>(sharing));
      const UniqueStream stream = take(UniqueStream::create());
      test({.name = "shown", .sharing = sharing}, stream);
      CHECK(glGetError() == GL_NO_ERROR);
      REQUIRE_OK(stream->synchronize());
    }
  }
}

struct GLLayout {
  GLenum internal, channels, type;
};

GLLayout glLayoutOf(TexelFormat format) {
  constexpr std::array<GLenum, 12> kInternal{GL_R8,   GL_RG8,   GL_RGBA8,   GL_R16,  GL_RG16,  GL_RGBA16,
                                             GL_R16F, GL_RG16F, GL_RGBA16F, GL_R32F, GL_RG32F, GL_RGBA32F};
  const auto index = static_cast<std::size_t>(std::ranges::find(kTexelFormats, format) - kTexelFormats.begin());
  return {kInternal[index], std::array<GLenum, 3>{GL_RED, GL_RG, GL_RGBA}[index % 3],
          std::array<GLenum, 4>{GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_HALF_FLOAT, GL_FLOAT}[index / 3]};
}

/// As floats they are normal numbers, which no driver changes.
Bytes tameBytes(Random& random, std::size_t count) {
  Bytes bytes = random.bytes(count);
  std::ranges::for_each(bytes, [](std::uint8_t& byte) { byte = static_cast<std::uint8_t>((byte & 0xBFU) | 0x10U); });
  return bytes;
}

Bytes texelsOf(GLuint texture, TexelFormat format, std::size_t texels) {
  Bytes bytes(texels * format.bytes());
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glGetTextureImage(texture, 0, glLayoutOf(format).channels, glLayoutOf(format).type,
                    static_cast<GLsizei>(bytes.size()), bytes.data());
  return bytes;
}

TEST_CASE("textures of every format are read and written as surfaces") {
  withOpenGL([](const GLOptions& options, Stream stream) {
    Random random(203);
    for (const TexelFormat format : texelFormats()) {
      INFO(format.name());
      const auto [internal, channels, type] = glLayoutOf(format);
      const GLuint name = makeTexture(internal, 13, 5);
      GLTexture texture = take(GLTexture::create(name, options));
      CHECK((texture.width() == 13 && texture.height() == 5 && texture.format() == format));
      CHECK(texture.isShared() ==
            (options.sharing == GLSharing::Best && take(Device{}.info()).capabilities.openGLSharing));
      const Bytes drawn = tameBytes(random, 65 * format.bytes());
      glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
      glTextureSubImage2D(name, 0, 0, 0, 13, 5, channels, type, drawn.data());
      Bytes read(drawn.size());
      REQUIRE_OK(memcpyBlocking(read, take(texture.map(stream, GLAccess::Read)), stream));
      REQUIRE_OK(texture.unmap(stream));
      REQUIRE_BYTES(read, drawn);

      const Bytes written = tameBytes(random, drawn.size());
      const UniqueBuffer<std::uint8_t> onDevice = upload(written);
      Surface surface = take(texture.map(stream, GLAccess::Write));
      delay(stream, std::chrono::milliseconds(2));
      REQUIRE_OK(memcpyAsync(surface, onDevice, stream));
      REQUIRE_OK(texture.unmap(stream));
      REQUIRE_BYTES(texelsOf(name, format, 65), written);
      CHECK_REFUSED(memcpyAsync(surface, onDevice, stream), "'shown'", "released");
    }
  });
}

TEST_CASE("a cubemap keeps its faces apart") {
  withOpenGL([](const GLOptions& options, Stream stream) {
    Random random(204);
    const GLuint name = makeTexture(GL_RGBA8, 4, 4, GL_TEXTURE_CUBE_MAP);
    Bytes texels = random.bytes(kCubeFaces * 64);
    glTextureSubImage3D(name, 0, 0, 0, 0, 4, 4, kCubeFaces, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    GLCubemap cubemap = take(GLCubemap::create(name, options));
    CHECK(cubemap.length() == 4);
    CubemapSurface surface = take(cubemap.map(stream, GLAccess::ReadWrite));
    REQUIRE_OK(memcpyAsync(surface.face(CubeFace::NegativeZ), surface.face(CubeFace::NegativeX), stream));
    REQUIRE_OK(cubemap.unmap(stream));
    std::copy_n(&texels[64], 64, &texels[5 * 64]);
    REQUIRE_BYTES(texelsOf(name, TexelFormat::RGBA8, kCubeFaces * 16), texels);
  });
}

TEST_CASE("buffers, mutable or not, are mapped as buffers and frames") {
  withOpenGL([](const GLOptions& options, Stream stream) {
    for (const bool immutable : {false, true}) {
      GLuint name = 0;
      glCreateBuffers(1, &name);
      const Bytes before{1, 2, 3, 4, 5, 6, 7};
      immutable ? glNamedBufferStorage(name, 7, before.data(), 0)
                : glNamedBufferData(name, 7, before.data(), GL_DYNAMIC_DRAW);
      GLBuffer buffer = take(GLBuffer::create(name, options));
      CHECK(buffer.bytes() == 7);
      CHECK_REFUSED(buffer.mapFrame(stream, GLAccess::Write, {PixelFormat::RGBA, 2, 1}), "7 bytes", "needs 8");
      REQUIRE_OK(fillAsync(take(buffer.mapFrame(stream, GLAccess::ReadWrite, {PixelFormat::NV12, 2, 2})), {}, stream));
      REQUIRE_OK(buffer.unmap(stream));
      Bytes after(7);
      glGetNamedBufferSubData(name, 0, 7, after.data());
      REQUIRE_BYTES(after, {16, 16, 16, 16, 128, 128, 7});

      const Buffer<std::byte> mapped = take(buffer.map(stream, GLAccess::Read));
      REQUIRE_BYTES(download(mapped, 7), after);
      CHECK_REFUSED(mapped.release(), "view");
      REQUIRE_OK(buffer.unmap(stream));
      CHECK_FALSE(mapped.wasAllocated());
    }
  });
}

TEST_CASE("NV12 is converted into a texture, whatever the context's pixel state, which stays") {
  withOpenGL([](const GLOptions& options, Stream stream) {
    Random random(205);
    const Picture source = randomPicture({PixelFormat::NV12, 33, 10}, random);
    const GLuint name = makeTexture(options.sharing == GLSharing::Best ? GL_RGBA8 : GL_SRGB8_ALPHA8, 33, 10);
    GLuint bound = 0;
    glCreateBuffers(1, &bound);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, bound);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 99);
    glPixelStorei(GL_PACK_SKIP_ROWS, 3);
    {
      // Dropping it unmaps it.
      GLTexture texture = take(GLTexture::create(name, options));
      REQUIRE_OK(convert(take(texture.mapFrame(stream, GLAccess::ReadWrite)), upload(source), stream));
      CHECK(texture.isMapped());
    }
    for (const auto& [setting, expected] :
         std::array<std::pair<GLenum, GLuint>, 5>{{{GL_PIXEL_UNPACK_BUFFER_BINDING, bound},
                                                   {GL_UNPACK_ROW_LENGTH, 99},
                                                   {GL_PACK_SKIP_ROWS, 3},
                                                   {GL_UNPACK_ALIGNMENT, 4},
                                                   {GL_TEXTURE_BINDING_2D, 0}}}) {
      GLint value = 0;
      glGetIntegerv(setting, &value);
      CHECK(static_cast<GLuint>(value) == expected);
    }
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    Picture shown({PixelFormat::RGBA, 33, 10});
    shown.bytes = texelsOf(name, TexelFormat::RGBA8, 330);
    requireConverted(shown, source);
  });
}

TEST_CASE("objects that Ferry cannot use are refused") {
  withOpenGL([](const GLOptions& options, Stream /*stream*/) {
    CHECK_REFUSED(GLTexture::create(777, options), "'shown'", "777 is no texture");
    CHECK_REFUSED(GLBuffer::create(777, options), "777 is no buffer");
    CHECK_FAILS(GLTexture::create(makeTexture(GL_RGB8, 4, 4), options), UnsupportedAction, "0x8051", "GL_RGBA8");
    CHECK_FAILS(GLTexture::create(makeTexture(GL_RGBA8UI, 4, 4), options), UnsupportedAction, "format");
    CHECK_REFUSED(GLTexture::create(makeTexture(GL_RGBA8, 4, 4, GL_TEXTURE_CUBE_MAP), options), "not GL_TEXTURE_2D");
    CHECK_REFUSED(GLCubemap::create(makeTexture(GL_RGBA8, 4, 4), options), "not GL_TEXTURE_CUBE_MAP");
    GLuint empty = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &empty);
    CHECK_REFUSED(GLTexture::create(empty, options), "no storage");
    glCreateBuffers(1, &empty);
    CHECK_REFUSED(GLBuffer::create(empty, options), "no storage");
    glNamedBufferData(empty, 16, nullptr, GL_DYNAMIC_DRAW);
    glMapNamedBuffer(empty, GL_READ_ONLY);
    CHECK_REFUSED(GLBuffer::create(empty, options), "mapped by OpenGL");
  });
}

TEST_CASE("mapping twice, and other misuse, is refused") {
  withOpenGL([](const GLOptions& options, Stream stream) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    GLTexture texture = take(GLTexture::create(name, options));
    CHECK_REFUSED(texture.unmap(stream), "'shown'", "not mapped");
    CHECK_REFUSED(texture.mapFrame(stream, GLAccess::Write, PixelFormat::NV12), "2 planes", "wrapPlanes");
    CHECK_REFUSED(texture.mapFrame(stream, GLAccess::Write, PixelFormat::Gray16), "RGBA8 texels", "gray16");
    CHECK_REFUSED(texture.map(Stream(), GLAccess::Read), "never created");
    CHECK_FALSE(texture.isMapped());
    REQUIRE_OK(texture.map(stream, GLAccess::Read));
    CHECK_REFUSED(texture.map(stream, GLAccess::Read), "mapped already");
    CHECK_REFUSED(texture.unmap(Stream::getDefault()), "another stream");
    std::thread([&] {
      CHECK_REFUSED(texture.unmap(stream), "no OpenGL context");
      CHECK_REFUSED(GLTexture::create(name), "no OpenGL context");
    }).join();
    REQUIRE_OK(texture.unmap(stream));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    // NVIDIA's driver gives a texture no new storage while CUDA has it.
    if (glGetError() == GL_NO_ERROR || !texture.isShared()) {
      CHECK_REFUSED(texture.map(stream, GLAccess::Read), "register it again");
    }
    CHECK_REFUSED(GLTexture().map(stream, GLAccess::Read), "never registered");
  });
}

TEST_CASE("a texture that outlives the stream that it is mapped on keeps what was written") {
  withOpenGL([](const GLOptions& options, Stream /*stream*/) {
    const GLuint name = makeTexture(GL_R8, 2, 2);
    {
      GLTexture texture = take(GLTexture::create(name, options));
      const UniqueStream shortLived = take(UniqueStream::create());
      Surface surface = take(texture.map(shortLived, GLAccess::Write));
      delay(shortLived);
      REQUIRE_OK(fillAsync(surface, std::uint8_t{77}, shortLived));
    }
    REQUIRE_BYTES(texelsOf(name, TexelFormat::R8, 4), Bytes(4, 77));
  });
}

}  // namespace
}  // namespace ferry::test
