#pragma once

#include "context.hpp"

namespace ferry::backend {

/// Whether some formats are kept in integer formats, because the device's own are missing; see images.cl.
bool emulatesFormats(const Context& context);

/// Checks that Ferry can use the application's image.
PotentialValue<ImageShape> shapeOf(cl_mem image);

}  // namespace ferry::backend
