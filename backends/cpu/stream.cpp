#include <atomic>
#include <chrono>
#include <memory>
#include <system_error>

#include "base/errors.hpp"
#include "worker.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

/// Shared by an event and the tasks that reach it or wait for it, any of which may end first.
class EventState {
 public:
  void pass() {
    {
      const std::lock_guard lock(mutex_);
      time_ = std::chrono::steady_clock::now();
      passed_ = true;
    }
    changed_.notify_all();
  }

  void wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return hasPassed(); });
  }

  bool hasPassed() const { return passed_; }
  std::chrono::steady_clock::time_point time() const { return time_; }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> passed_ = false;
  std::chrono::steady_clock::time_point time_;
};

}  // namespace

struct EventObject {
  std::shared_ptr<EventState> state = std::make_shared<EventState>();
};

PotentialValue<StreamObject*> createStream(int /*device*/, StreamPriority /*priority*/) {
  try {
    return new StreamObject;
  } catch (const std::system_error& error) {
    return detail::failure(ErrType::OutOfResources, "cannot start the stream's thread: {}", error.what());
  }
}

void destroyStream(StreamObject* stream) { delete stream; }

Status flush(StreamObject* /*stream*/) { return Status::OK(); }

Status enqueueCallback(StreamObject* stream, std::function<void()> callback) {
  stream->enqueue(std::move(callback));
  return Status::OK();
}

PotentialValue<EventObject*> recordEvent(StreamObject* stream, Timing /*timing*/) {
  auto* event = new EventObject;
  stream->enqueue([state = event->state] { state->pass(); });
  return event;
}

PotentialValue<EventObject*> recordForeignWork(int /*device*/) { return nullptr; }

void destroyEvent(EventObject* event) { delete event; }

Status enqueueWait(StreamObject* stream, EventObject* event) {
  stream->enqueue([state = event->state] { state->wait(); });
  return Status::OK();
}

PotentialValue<bool> hasPassed(EventObject* event) { return event->state->hasPassed(); }

Status waitFor(EventObject* event) {
  event->state->wait();
  return Status::OK();
}

PotentialValue<Milliseconds> elapsed(EventObject* start, EventObject* end) {
  return Milliseconds(end->state->time() - start->state->time());
}

}  // namespace ferry::inline FERRY_ABI::backend
