#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "record/steps.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Runs the application's callbacks, and holds the first of their exceptions until it is reported.
class CallbackFailure {
 public:
  void run(const std::function<void()>& function);
  Status take();

 private:
  std::mutex mutex_;
  Status failure_;
};

/// For a callback that may run many times.
LastingCallback lastingCallback(std::function<void()> function, std::shared_ptr<CallbackFailure> failure);

}  // namespace ferry::inline FERRY_ABI::detail
