#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <array>
#include <span>

namespace ferry::test {

/// An OpenGL 4.5 context with no window, current while it lives: on the first of EGL's devices that has one.
class EglContext {
 public:
  explicit EglContext(EGLint profile = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT) {
    const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (query == nullptr || query(devices.size(), devices.data(), &count) == EGL_FALSE) {
      return;
    }
    const std::array attributes{
        EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK, profile, EGL_NONE};
    for (void* const device : std::span(devices).first(static_cast<std::size_t>(count))) {
      display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
      if (eglInitialize(display_, nullptr, nullptr) == EGL_TRUE && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE) {
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
      }
      if (context_ != EGL_NO_CONTEXT) {
        setCurrent(true);
        return;
      }
    }
  }
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;
  ~EglContext() {
    if (exists()) {
      setCurrent(false);
      eglDestroyContext(display_, context_);
    }
  }

  bool exists() const { return context_ != EGL_NO_CONTEXT; }
  void setCurrent(bool current) const {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, current ? context_ : EGL_NO_CONTEXT);
  }

 private:
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
};

/// It goes with its context.
inline GLuint makeTexture(GLenum format, std::size_t width, std::size_t height, GLenum target = GL_TEXTURE_2D) {
  GLuint texture = 0;
  glCreateTextures(target, 1, &texture);
  glTextureStorage2D(texture, 1, format, static_cast<GLsizei>(width), static_cast<GLsizei>(height));
  return texture;
}

}  // namespace ferry::test
