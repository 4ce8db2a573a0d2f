#pragma once

#include "backend.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Whether the device has such images.
Status checkImageShape(const backend::ImageShape& shape, const DeviceInfo& device);

}  // namespace ferry::inline FERRY_ABI::detail
