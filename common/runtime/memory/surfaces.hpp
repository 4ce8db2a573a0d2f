#pragma once

#include "runtime/memory/allocator.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Whether the device has such images.
Status checkImageShape(const backend::ImageShape& shape, const DeviceInfo& device);

PotentialValue<Area> allocateImage(const Allocator& allocator, const backend::ImageShape& shape, std::string_view name);

}  // namespace ferry::inline FERRY_ABI::detail
