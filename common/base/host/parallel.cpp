#include "base/host/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <vector>

#include "base/host/host_limits.hpp"
#include "base/host/threads.hpp"
#include "base/immortal.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct Job {
  std::size_t count;
  const std::function<void(std::size_t)>& task;
  std::atomic<std::size_t> next = 0;
  /// Workers inside `work`, under the pool's mutex.
  std::size_t helpers = 0;

  void work() {
    for (std::size_t index = next++; index < count; index = next++) {
      task(index);
    }
  }
};

class WorkerPool {
 public:
  WorkerPool() {
    try {
      for (; workers_ + 1 < hostThreads(); ++workers_) {
        startThread([this] { serve(); }).detach();
      }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer workers only make it slower.
    }
  }

  void run(Job& job) {
    std::unique_lock lock(mutex_);
    open_.push_back(&job);
    lock.unlock();
    for (std::size_t woken = 0; woken < std::min(workers_, job.count - 1); ++woken) {
      jobOpened_.notify_one();
    }
    job.work();
    lock.lock();
    std::erase(open_, &job);
    helperLeft_.wait(lock, [&] { return job.helpers == 0; });
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      jobOpened_.wait(lock, [&] { return !open_.empty(); });
      Job& job = *open_.front();
      ++job.helpers;
      lock.unlock();
      job.work();
      lock.lock();
      std::erase(open_, &job);
      if (--job.helpers == 0) {
        helperLeft_.notify_all();
      }
    }
  }

  std::size_t workers_ = 0;
  std::mutex mutex_;
  std::condition_variable jobOpened_;
  std::condition_variable helperLeft_;
  std::vector<Job*> open_;
};

}  // namespace

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& task) {
  Job job{count, task};
  if (count > 1) {
    immortal<WorkerPool>().run(job);
  } else {
    job.work();
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
