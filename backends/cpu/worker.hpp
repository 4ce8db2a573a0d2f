#pragma once

#include "backend.hpp"
#include "core/task_thread.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct StreamObject : detail::TaskThread {};

}  // namespace ferry::inline FERRY_ABI::backend
