// For a backend whose devices lack the capability openGLSharing.

#include "base/errors.hpp"
#include "runtime/seam/opengl.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

Status noSharing() { return detail::failure(ErrType::UnsupportedAction, "this backend shares nothing with OpenGL"); }

}  // namespace

PotentialValue<GLResource*> registerGL(int /*device*/, detail::GLKind /*kind*/, GLName /*object*/) {
  return noSharing();
}

void unregisterGL(GLResource* /*resource*/) {}

PotentialValue<Address> mapGL(StreamObject* /*stream*/, GLResource* /*resource*/, GLAccess /*access*/,
                              const ImageShape& /*shape*/) {
  return noSharing();
}

Status unmapGL(StreamObject* /*stream*/, GLResource* /*resource*/) { return noSharing(); }

}  // namespace ferry::inline FERRY_ABI::backend
