// player VIDEO: shows a video in a window, through an OpenGL texture.

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

#include <chrono>
#include <iostream>
#include <thread>

#include <ferry/ferry.hpp>
#include <ferry/opengl.hpp>

#include "video_file.hpp"

namespace {

constexpr int kWidth = 1280;
constexpr int kHeight = 720;

ferry::Status play(const char* path, GLFWwindow* window) {
  VideoFile input;
  FERRY_TRY(input.open(path));
  GLuint texture = 0;
  GLuint framebuffer = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_RGBA8, kWidth, kHeight);
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);

  FERRY_TRY_ASSIGN(ferry::GLTexture screen, ferry::GLTexture::create(texture, {.name = "screen"}));
  const ferry::Stream stream = ferry::Stream::getDefault();
  // HDR is tone-mapped, because the screen's tags are not the video's.
  const ferry::ColourTags srgb{.transfer = ferry::TransferFunction::SRGB, .primaries = ferry::ColourPrimaries::BT709};
  const std::chrono::duration<double> period(av_q2d(av_inv_q(input.video->r_frame_rate)));
  const auto start = std::chrono::steady_clock::now();
  int shown = 0;

  FERRY_TRY(input.forEachFrame([&](const AVFrame* decoded) -> ferry::PotentialValue<bool> {
    FERRY_TRY_ASSIGN(const av::IncomingFrame frame, av::fromAVFrame(decoded, stream));
    FERRY_TRY_ASSIGN(const ferry::Frame mapped,
                     screen.mapFrame(stream, ferry::GLAccess::Write, ferry::PixelFormat::RGBA, srgb));
    FERRY_TRY(ferry::resize(mapped, frame, stream,
                            {.filter = ferry::ResizeFilter::Triangle,
                             .fit = ferry::Fit::Letterbox,
                             .orientation = av::orientationOf(*input.video),
                             .tone = frame.facts().tone}));
    FERRY_TRY(screen.unmap(stream));

    // Row 0 is the picture's top and a window's bottom, so the copy turns it over.
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    glBlitNamedFramebuffer(framebuffer, 0, 0, 0, kWidth, kHeight, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    std::this_thread::sleep_until(start + shown++ * period);
    glfwSwapBuffers(window);
    glfwPollEvents();
    return glfwWindowShouldClose(window) == GLFW_FALSE;
  }));
  std::cout << shown << " frames, " << (screen.isShared() ? "in place" : "through the host") << '\n';
  return glGetError() == GL_NO_ERROR ? ferry::Status::OK() : failure("OpenGL reported an error");
}

ferry::Status playInWindow(const char* path) {
  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* const window = glfwCreateWindow(kWidth, kHeight, path, nullptr, nullptr);
  if (window == nullptr) {
    return failure("there is no display with OpenGL 4.5");
  }
  glfwMakeContextCurrent(window);
  ferry::Status played = play(path, window);
  glfwTerminate();
  return played;
}

}  // namespace

int main(int argc, char** argv) {
  const ferry::Status status = argc == 2 ? playInWindow(argv[1]) : failure("usage: player VIDEO");
  if (!status.ok()) {
    std::cerr << status.toString() << '\n';
  }
  return status.ok() ? 0 : 1;
}
