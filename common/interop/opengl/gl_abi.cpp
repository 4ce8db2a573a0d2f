#include "interop/opengl/gl_abi.hpp"

#include <dlfcn.h>

#include <string_view>

#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::detail::gl {
namespace {

/// libglvnd's entry points call into whichever context is current, from EGL or GLX. Older systems have only libGL.
PotentialValue<Functions> loadFunctions() {
  void* library = dlopen("libOpenGL.so.0", RTLD_NOW | RTLD_LOCAL);
  library = library != nullptr ? library : dlopen("libGL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    return failure(ErrType::SetupFailure, "OpenGL is not installed: there is no libOpenGL.so.0 or libGL.so.1");
  }
  const char* missing = nullptr;
  const auto load = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    missing = function == nullptr ? name : missing;
  };
  Functions functions{};
  load(functions.getString, "glGetString");
  load(functions.takeError, "glGetError");
  load(functions.getInteger, "glGetIntegerv");
  load(functions.pixelStore, "glPixelStorei");
  load(functions.bindBuffer, "glBindBuffer");
  load(functions.isTexture, "glIsTexture");
  load(functions.bindTexture, "glBindTexture");
  load(functions.getLevelParameter, "glGetTextureLevelParameteriv");
  load(functions.readTexture, "glGetTextureImage");
  load(functions.writeTexture, "glTextureSubImage2D");
  load(functions.writeFaces, "glTextureSubImage3D");
  load(functions.isBuffer, "glIsBuffer");
  load(functions.getBufferParameter, "glGetNamedBufferParameteri64v");
  load(functions.createBuffers, "glCreateBuffers");
  load(functions.deleteBuffers, "glDeleteBuffers");
  load(functions.defineBuffer, "glNamedBufferData");
  load(functions.readBuffer, "glGetNamedBufferSubData");
  load(functions.writeBuffer, "glNamedBufferSubData");
  load(functions.copyBuffer, "glCopyNamedBufferSubData");
  if (missing != nullptr) {
    return failure(ErrType::SetupFailure, "the OpenGL library lacks {}", missing);
  }
  return functions;
}

}  // namespace

PotentialValue<const Functions*> ofCurrentContext() {
  static const auto& loaded = *new PotentialValue<Functions>(loadFunctions());
  FERRY_TRY(loaded);
  const Functions& functions = loaded.value();
  const char* const version = functions.getString(Version);
  if (version == nullptr) {
    return invalid("no OpenGL context is current on this thread");
  }
  // OpenGL ES starts with its name.
  if (const std::string_view text = version; text < "4.5" || text.starts_with("OpenGL")) {
    return failure(ErrType::UnsupportedAction, "the context is {}, and Ferry needs desktop OpenGL 4.5", text);
  }
  return &functions;
}

}  // namespace ferry::inline FERRY_ABI::detail::gl
