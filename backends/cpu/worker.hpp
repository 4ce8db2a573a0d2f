#pragma once

#include "base/host/task_thread.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct StreamObject : detail::TaskThread {};

}  // namespace ferry::inline FERRY_ABI::backend
