#pragma once

#include "backend.hpp"

namespace ferry::detail {

/// Whether the device has such images.
Status checkImageShape(const backend::ImageShape& shape, const DeviceInfo& device);

}  // namespace ferry::detail
