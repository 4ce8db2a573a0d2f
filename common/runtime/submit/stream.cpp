#include <ferry/stream.hpp>

#include "base/errors.hpp"
#include "runtime/stream/deferred_leases.hpp"
#include "runtime/stream/queues.hpp"
#include "runtime/submit/host_waits.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::Access;
using detail::Encoder;
using detail::named;

/// Runs an operation on the stream, and names it in any failure.
template <typename Operation>
std::invoke_result_t<Operation, Encoder&> onStream(std::string_view name, Stream stream, const Operation& operation) {
  PotentialValue<Encoder> encoder = Encoder::open(stream);
  FERRY_TRY(named(name, encoder.status()));
  return named(name, operation(encoder.ref()));
}

}  // namespace

PotentialValue<Stream> Stream::create(const StreamOptions& options) {
  return named("Stream::create", detail::createQueue(options));
}

Stream Stream::getDefault(Device device) { return detail::defaultStream(device); }

Status Stream::destroy() const { return named("Stream::destroy", detail::retireQueue(*this)); }

Status Stream::flush() const {
  return onStream("Stream::flush", *this,
                  [](const Encoder& encoder) { return encoder.isLive() ? encoder.queue().flush() : Status::OK(); });
}

Status Stream::synchronize() const {
  Status finished = onStream("Stream::synchronize", *this, [](const Encoder& encoder) {
    FERRY_TRY(detail::waitForStream(encoder));
    return encoder.queue().deferredFailure()->take();
  });
  detail::collectLeases();
  return finished;
}

PotentialValue<bool> Stream::query() const { return onStream("Stream::query", *this, detail::isStreamIdle); }

PotentialValue<Event> Stream::recordEvent(Timing timing) const {
  return onStream("Stream::recordEvent", *this,
                  [&](Encoder& encoder) { return Access::make<Event>(encoder.mark(timing)); });
}

Status Stream::waitOnEvent(const Event& event) const {
  return onStream("Stream::waitOnEvent", *this, [&](Encoder& encoder) {
    const detail::MarkerPtr& marker = Access::ref(event);
    return marker ? encoder.waitOn(*marker) : detail::invalid("the event was never recorded");
  });
}

Status Stream::synchronizeOnStream(Stream other) const {
  return onStream("Stream::synchronizeOnStream", *this, [&](Encoder& encoder) {
    FERRY_TRY_ASSIGN(Encoder earlier, Encoder::open(other));
    return encoder.waitOn(std::move(earlier));
  });
}

Status Stream::addCallback(std::function<void()> callback) const {
  return onStream("Stream::addCallback", *this, [&](Encoder& encoder) {
    return callback ? encoder.callback(std::move(callback)) : detail::invalid("the callback is empty");
  });
}

PotentialValue<Device> Stream::device() const {
  FERRY_TRY_ASSIGN(const detail::QueuePtr queue, named("Stream::device", detail::findQueue(*this)));
  return Device(queue->device());
}

PotentialValue<StreamPriority> Stream::priority() const {
  FERRY_TRY_ASSIGN(const detail::QueuePtr queue, named("Stream::priority", detail::findQueue(*this)));
  return queue->priority();
}

}  // namespace ferry::inline FERRY_ABI
