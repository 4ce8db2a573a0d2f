#pragma once

#include <ferry/backend/image.hpp>

#include "driver.hpp"

namespace ferry::inline FERRY_ABI::backend {

inline const Image& imageOf(const Area& area) { return *static_cast<const Image*>(area.memory.address.object); }

cudaChannelFormatDesc channelsOf(TexelFormat format);

/// Checks that Ferry can use the application's array.
PotentialValue<ImageShape> shapeOf(int device, cudaArray_t array);
/// An image over an array that `freeImage` leaves alone.
PotentialValue<Address> borrowArray(int device, cudaArray_t array, const ImageShape& shape);
/// An image over the first level, which takes the levels over even if it fails. The device must be current.
PotentialValue<Address> adoptLevels(int device, cudaMipmappedArray_t levels, const ImageShape& shape);

}  // namespace ferry::inline FERRY_ABI::backend
