#pragma once

#include <sched.h>

#include <csignal>
#include <functional>
#include <thread>

#include <ferry/detail/abi.hpp>

// A new thread inherits its maker's signal mask and cores. Ferry's threads must take none of the application's signals,
// and must not share one core because the first caller happened to be pinned to it.
namespace ferry::inline FERRY_ABI::detail {

/// Throws as std::thread does.
std::thread startThread(std::function<void()> work);

/// For a driver call that may start threads: for its lifetime, the calling thread is as Ferry's own are.
class ThreadStartScope {
 public:
  ThreadStartScope();
  ThreadStartScope(const ThreadStartScope&) = delete;
  ThreadStartScope& operator=(const ThreadStartScope&) = delete;
  ~ThreadStartScope();

 private:
  sigset_t callersSignals_{};
  cpu_set_t callersCores_{};
  bool widened_ = false;
};

}  // namespace ferry::inline FERRY_ABI::detail
