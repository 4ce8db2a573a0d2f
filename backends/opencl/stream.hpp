#pragma once

#include <mutex>
#include <optional>

#include "base/host/task_thread.hpp"
#include "driver.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct StreamObject {
  Owned<cl_command_queue> native;
  cl_context context;
  int device;

  /// OpenCL has no host functions in a queue. This thread runs them, while a user event holds the queue.
  std::optional<detail::TaskThread> host{};
  /// Keeps the thread's tasks in the queue's order.
  std::mutex hostMutex{};
};

struct EventObject {
  Owned<cl_event> native;
  cl_context context;
};

}  // namespace ferry::inline FERRY_ABI::backend
