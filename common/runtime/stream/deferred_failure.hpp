#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "runtime/seam/recorded_steps.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Holds the first failure that had no caller to return to, such as a callback's exception, until it is reported.
class DeferredFailure {
 public:
  void keep(const Status& outcome);
  /// Runs one of the application's callbacks.
  void runCallback(const std::function<void()>& function);
  Status take();

 private:
  std::mutex mutex_;
  Status failure_;
};

/// For a callback that may run many times.
LastingCallback lastingCallback(std::function<void()> function, std::shared_ptr<DeferredFailure> failure);

}  // namespace ferry::inline FERRY_ABI::detail
