#pragma once

#include "context.hpp"

namespace ferry::inline FERRY_ABI::backend {

/// Whether some formats are kept in integer formats, because the device's own are missing; see images.cl.
bool emulatesFormats(const Context& context);

/// The device's own format, or else the one that emulates it.
PotentialValue<cl_image_format> storedFormat(int device, TexelFormat texel);

/// Checks that Ferry can use the application's image.
PotentialValue<ImageShape> shapeOf(cl_mem image);

}  // namespace ferry::inline FERRY_ABI::backend
