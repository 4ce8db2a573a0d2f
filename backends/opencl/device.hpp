#pragma once

#include "driver.hpp"

namespace ferry::inline FERRY_ABI::backend {

cl_device_id idOf(int device);

/// The inverse of `idOf`.
PotentialValue<int> deviceWithId(cl_device_id id);

template <typename T>
T queryDevice(cl_device_id id, cl_device_info name) {
  return query<T>(clGetDeviceInfo, id, name);
}

}  // namespace ferry::inline FERRY_ABI::backend
