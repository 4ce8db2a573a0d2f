// From a frame to OpenGL.

#include <ferry/opengl.hpp>

#include "../tests/support/egl_context.hpp"
#include "picture/pictures.hpp"

namespace ferry::bench {
namespace {

/// The textures go before their context.
struct Screens {
  test::EglContext context;
  std::array<GLTexture, 2> textures;
};

void toOpenGL(Workload& workload) {
  Screens& screens = *workload.keep(std::make_unique<Screens>());
  const test::Picture source = randomPicture({PixelFormat::NV12, k4K.width, k4K.height});
  const std::vector<Frame> frames = copiesOf(workload, source, setsFor(source.bytes.size()));
  const Stream stream = workload.stream;
  const auto contender = [&](GLTexture& texture, GLSharing sharing) {
    const GLuint name = test::makeTexture(GL_RGBA8, k4K.width, k4K.height);
    texture = take(GLTexture::create(name, {.sharing = sharing}));
    Contender result{"through pinned memory"};
    for (const Frame& frame : frames) {
      result.calls.emplace_back([&texture, frame, stream] {
        require(convert(take(texture.mapFrame(stream, GLAccess::Write)), frame, stream));
        require(texture.unmap(stream));
        glFinish();
      });
    }
    result.calls.front()();
    test::Picture shown({PixelFormat::RGBA, k4K.width, k4K.height});
    glGetTextureImage(name, 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(shown.bytes.size()), shown.bytes.data());
    requireNoMismatch(test::firstMismatch(shown, source, test::kNoOptions, 431));
    return result;
  };
  workload.ferry = contender(screens.textures[0], GLSharing::Best);
  workload.peer = contender(screens.textures[1], GLSharing::ThroughHost);
}

}  // namespace

void addDrawingCases() {
  if (test::EglContext().exists()) {
    addCase("to_opengl_4k", toOpenGL);
  }
}

}  // namespace ferry::bench
