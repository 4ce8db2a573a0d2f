#pragma once

#include <ferry/status.hpp>

// Ferry as a guest in a process that may unload it, or fork.
namespace ferry::inline FERRY_ABI::detail {

/// Comes before the first thread or driver is started. From then on the module that holds Ferry stays loaded, since
/// those outlive any `dlclose`, and a forked child counts as one.
void settleInProcess();

/// A child has none of its parent's threads or contexts, and its mutexes may be locked for ever.
bool isForkedChild();
Status checkNotForked();

/// Fails in a forked child, and on a thread that is running a stream's callback.
Status checkMayUseDevice();
bool isInsideCallback();

/// Marks the calling thread as running a callback, for its lifetime.
class CallbackScope {
 public:
  CallbackScope();
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;
  ~CallbackScope();

 private:
  bool outer_;
};

}  // namespace ferry::inline FERRY_ABI::detail
