#include "base/host/process.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <utility>

#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

std::atomic<bool> settled = false;
std::atomic<bool> forkedChild = false;
thread_local bool insideCallback = false;

/// The shared library, or the plugin that the static one is linked into. A program itself is never unloaded.
void keepOwnModuleLoaded() {
  Dl_info module{};
  if (dladdr(&forkedChild, &module) != 0 &&
      dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) {
    dlerror();  // Clears it, so that it does not resurface in the application's next check.
  }
}

}  // namespace

void settleInProcess() {
  // Doing it twice is harmless, and waiting for another thread is not.
  if (!settled.load(std::memory_order_acquire)) {
    keepOwnModuleLoaded();
    pthread_atfork(nullptr, nullptr, [] { forkedChild = true; });
    settled = true;
  }
}

bool isForkedChild() { return forkedChild.load(std::memory_order_relaxed); }

Status checkNotForked() {
  if (isForkedChild()) {
    return failure(ErrType::SetupFailure,
                   "this process was forked after its parent had used Ferry, and threads and devices do not survive a "
                   "fork; fork before the first call, or start the child with exec");
  }
  return Status::OK();
}

Status checkMayUseDevice() {
  FERRY_TRY(checkNotForked());
  if (insideCallback) {
    return failure(ErrType::UnsupportedAction, "a stream's callback cannot use the device");
  }
  return Status::OK();
}

bool isInsideCallback() { return insideCallback; }

CallbackScope::CallbackScope() : outer_(std::exchange(insideCallback, true)) {}

CallbackScope::~CallbackScope() { insideCallback = outer_; }

}  // namespace ferry::inline FERRY_ABI::detail
