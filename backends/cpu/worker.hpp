#pragma once

#include "backend.hpp"
#include "core/task_thread.hpp"

namespace ferry::backend {

struct StreamObject : detail::TaskThread {};

}  // namespace ferry::backend
