#pragma once

#include "driver.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct StreamObject {
  cudaStream_t native;
  int device;
  bool owned = true;
};

struct EventObject {
  cudaEvent_t native;
  int device;
  Timing timing;
  bool owned = true;
};

}  // namespace ferry::inline FERRY_ABI::backend
