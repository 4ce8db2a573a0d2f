#include "base/host/threads.hpp"

#include <pthread.h>

#include "base/host/host_limits.hpp"

namespace ferry::inline FERRY_ABI::detail {

std::thread startThread(std::function<void()> work) {
  const ThreadStartScope scope;
  return std::thread(std::move(work));
}

ThreadStartScope::ThreadStartScope() {
  sigset_t blocked;
  sigfillset(&blocked);
  // A fault goes to the thread that caused it. Blocked, it would end the process without the application's handler.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) {
    sigdelset(&blocked, fault);
  }
  pthread_sigmask(SIG_BLOCK, &blocked, &callersSignals_);

  if (sched_getaffinity(0, sizeof callersCores_, &callersCores_) == 0 && !CPU_EQUAL(&callersCores_, &processCores())) {
    widened_ = sched_setaffinity(0, sizeof(cpu_set_t), &processCores()) == 0;
  }
}

ThreadStartScope::~ThreadStartScope() {
  if (widened_) {
    sched_setaffinity(0, sizeof callersCores_, &callersCores_);
  }
  pthread_sigmask(SIG_SETMASK, &callersSignals_, nullptr);
}

}  // namespace ferry::inline FERRY_ABI::detail
