#pragma once

#include <ferry/opengl.hpp>

#include "runtime/seam/core.hpp"

// The optional group for OpenGL's objects in place, on a device with the capability. The object's context is current.
namespace ferry::inline FERRY_ABI::backend {

struct GLResource;

/// Refuses a context that is not on the device.
PotentialValue<GLResource*> registerGL(int device, detail::GLKind kind, GLName object);
/// It is mapped only if unmapping failed.
void unregisterGL(GLResource* resource);

/// A texture, of that shape, becomes an image that `freeImage` frees. After a failure it is not mapped.
PotentialValue<Address> mapGL(StreamObject* stream, GLResource* resource, GLAccess access, const ImageShape& shape);
Status unmapGL(StreamObject* stream, GLResource* resource);

}  // namespace ferry::inline FERRY_ABI::backend
