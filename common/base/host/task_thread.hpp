#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "base/host/threads.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// A thread that runs tasks in order. Destroying it waits for them.
class TaskThread {
 public:
  TaskThread() : thread_(startThread([this] { serve(); })) {}
  TaskThread(const TaskThread&) = delete;
  TaskThread& operator=(const TaskThread&) = delete;
  ~TaskThread() {
    enqueue(nullptr);
    thread_.join();
  }

  /// An empty task ends the thread.
  void enqueue(std::function<void()> task) {
    {
      const std::lock_guard lock(mutex_);
      tasks_.push_back(std::move(task));
    }
    taskAdded_.notify_one();
  }

 private:
  void serve() {
    while (const std::function<void()> task = next()) {
      task();
    }
  }

  std::function<void()> next() {
    std::unique_lock lock(mutex_);
    taskAdded_.wait(lock, [&] { return !tasks_.empty(); });
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  std::mutex mutex_;
  std::condition_variable taskAdded_;
  std::deque<std::function<void()>> tasks_;
  std::thread thread_;
};

}  // namespace ferry::inline FERRY_ABI::detail
