#include <ferry/stream.hpp>

#include "core/errors.hpp"
#include "memory/lease.hpp"
#include "stream/queues.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::Access;
using detail::named;
using detail::Queue;

/// Runs an operation on the stream's queue, and names it in any failure.
template <typename Operation>
std::invoke_result_t<Operation, Queue&> onQueue(std::string_view name, Stream stream, const Operation& operation) {
  FERRY_TRY_ASSIGN(const detail::QueuePtr queue, named(name, detail::findQueue(stream)));
  return named(name, std::invoke(operation, *queue));
}

}  // namespace

PotentialValue<Stream> Stream::create(const StreamOptions& options) {
  return named("Stream::create", detail::createQueue(options));
}

Stream Stream::getDefault(Device device) { return detail::defaultStream(device); }

Status Stream::destroy() const { return named("Stream::destroy", detail::retireQueue(*this)); }

Status Stream::flush() const { return onQueue("Stream::flush", *this, &Queue::flush); }

Status Stream::synchronize() const {
  Status finished = onQueue("Stream::synchronize", *this, &Queue::synchronize);
  detail::collectLeases();
  return finished;
}

PotentialValue<bool> Stream::query() const { return onQueue("Stream::query", *this, &Queue::query); }

PotentialValue<Event> Stream::recordEvent(Timing timing) const {
  return onQueue("Stream::recordEvent", *this, [&](Queue& queue) { return Access::make<Event>(queue.record(timing)); });
}

Status Stream::waitOnEvent(const Event& event) const {
  return onQueue("Stream::waitOnEvent", *this, [&](Queue& queue) {
    const detail::MarkerPtr& marker = Access::ref(event);
    return marker ? queue.waitOn(*marker) : detail::invalid("the event was never recorded");
  });
}

Status Stream::synchronizeOnStream(Stream other) const {
  return onQueue("Stream::synchronizeOnStream", *this, [&](Queue& queue) {
    FERRY_TRY_ASSIGN(const detail::QueuePtr earlier, detail::findQueue(other));
    return queue.waitOn(*earlier);
  });
}

Status Stream::addCallback(std::function<void()> callback) const {
  return onQueue("Stream::addCallback", *this, [&](Queue& queue) {
    return callback ? queue.callback(std::move(callback)) : detail::invalid("the callback is empty");
  });
}

PotentialValue<Device> Stream::device() const {
  return onQueue("Stream::device", *this, [](const Queue& queue) { return PotentialValue(Device(queue.device())); });
}

PotentialValue<StreamPriority> Stream::priority() const {
  return onQueue("Stream::priority", *this, [](const Queue& queue) { return PotentialValue(queue.priority()); });
}

}  // namespace ferry::inline FERRY_ABI
