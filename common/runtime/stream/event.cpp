#include <ferry/event.hpp>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "runtime/stream/queues.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::invalid;
using detail::MarkerPtr;
using detail::named;

Status checkRecorded(const MarkerPtr& marker) {
  return marker ? Status::OK() : invalid("the event was never recorded");
}

PotentialValue<Event> passedEvent() {
  // A stream of its own, because any other may be busy.
  FERRY_TRY_ASSIGN(const Stream stream, detail::createQueue({}));
  PotentialValue<Event> event = stream.recordEvent();
  FERRY_TRY(stream.destroy());
  FERRY_TRY(event);
  FERRY_TRY(event.value().synchronize());
  return event;
}

PotentialValue<Milliseconds> timeBetween(const MarkerPtr& start, const MarkerPtr& end) {
  FERRY_TRY(detail::checkMayUseDevice());
  for (const MarkerPtr& marker : {start, end}) {
    FERRY_TRY(checkRecorded(marker));
    if (marker->timing() == Timing::Off) {
      return invalid("an event was recorded with Timing::Off");
    }
    FERRY_TRY_ASSIGN(const bool passed, marker->hasPassed());
    if (!passed) {
      return invalid("an event has not passed yet; synchronize it first");
    }
  }
  if (start->device() != end->device()) {
    return invalid("the events are on devices {} and {}", start->device(), end->device());
  }
  return backend::elapsed(start->event(), end->event());
}

}  // namespace

PotentialValue<Event> Event::create() { return named("Event::create", passedEvent()); }

Status Event::synchronize() const {
  FERRY_TRY(named("Event::synchronize", ref_ ? ref_->wait() : checkRecorded(ref_)));
  detail::hostHasSeen(ref_->clock());
  return Status::OK();
}

PotentialValue<bool> Event::query() const {
  FERRY_TRY_ASSIGN(const bool passed, named("Event::query", ref_ ? ref_->hasPassed() : checkRecorded(ref_)));
  if (passed) {
    detail::hostHasSeen(ref_->clock());
  }
  return passed;
}

PotentialValue<Milliseconds> Event::elapsedSince(const Event& start) const {
  return named("Event::elapsedSince", timeBetween(start.ref_, ref_));
}

}  // namespace ferry::inline FERRY_ABI
