#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// A pool's mutex. It is never held across a driver call, because the driver may wait for a callback that wants it.
class PoolMutex {
  friend class PoolLock;

  std::mutex mutex_;
  std::condition_variable callEnded_;
  int callsUnderWay_ = 0;
};

class PoolLock {
 public:
  explicit PoolLock(PoolMutex& shared) : shared_(shared), lock_(shared.mutex_) {}

  template <typename Call>
  auto withoutMutex(const Call& call) {
    lock_.unlock();
    auto result = call();
    lock_.lock();
    return result;
  }

  /// The same for a call after which more blocks may be ready or freed, so that other threads can wait for it.
  template <typename Call>
  auto reclaimingWithoutMutex(const Call& call) {
    ++shared_.callsUnderWay_;
    auto result = withoutMutex(call);
    --shared_.callsUnderWay_;
    shared_.callEnded_.notify_all();
    return result;
  }

  /// Sleeps briefly, without the mutex.
  void nap() {
    lock_.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(300));
    lock_.lock();
  }

  /// Waits until another thread's such call ends. False if there is none.
  bool awaitOtherReclaiming() {
    if (shared_.callsUnderWay_ == 0) {
      return false;
    }
    shared_.callEnded_.wait(lock_);  // NOLINT(bugprone-spuriously-wake-up-functions): the caller looks again.
    return true;
  }

 private:
  PoolMutex& shared_;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace ferry::inline FERRY_ABI::detail
