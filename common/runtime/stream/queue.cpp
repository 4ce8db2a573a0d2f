#include "runtime/stream/queue.hpp"

#include "runtime/seam/graphs.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

std::atomic<std::uint64_t> queuesMade = 0;

}  // namespace

Queue::Queue(backend::StreamObject* stream, int device, StreamPriority priority, std::string label)
    : stream_(stream), number_{++queuesMade}, device_(device), priority_(priority) {
  if (checksHazards()) {
    clock_ = std::make_shared<StreamClock>(History::ofProcess(), StreamTag{std::move(label), device});
  }
}

Queue::~Queue() { backend::destroyStream(stream_); }

backend::StreamObject* Queue::expose() {
  exposed_ = true;
  return stream_;
}

void Queue::conceal() {
  if (exposed_) {
    ++submitted_;  // For whatever the application added.
    exposed_ = false;
  }
}

void Queue::seal() {
  conceal();
  // A stream that cannot be marked has failed, and will run nothing more.
  static_cast<void>(mark());
  const std::lock_guard lock(mutex_);
  marked_ = Position{submitted_.load()};
}

bool Queue::isCaptured() const { return exposed_ && backend::isCapturing(stream_); }

PotentialValue<MarkerPtr> Queue::mark(Timing timing) {
  const Position position{submitted_.load()};
  FERRY_TRY_ASSIGN(backend::EventObject* const event, backend::recordEvent(stream_, timing));
  const MarkerKind kind = isCaptured() ? MarkerKind::Captured : MarkerKind::Live;
  auto marker = std::make_shared<Marker>(event, device_, timing, kind, clock_ ? clock_->now() : VectorClock{});
  const std::lock_guard lock(mutex_);
  if (kind == MarkerKind::Live && position >= marked_) {
    passed_ = newestMarker_ && newestMarker_->knownToHavePassed() ? marked_ : passed_;
    newestMarker_ = marker;
    marked_ = position;
  }
  return marker;
}

PotentialValue<MarkerPtr> Queue::markPendingWork() {
  if (!exposed_) {
    const std::lock_guard lock(mutex_);
    if (marked_ == Position{submitted_.load()}) {
      return newestMarker_ && !newestMarker_->knownToHavePassed() ? newestMarker_ : nullptr;
    }
  }
  return mark();
}

MarkerPtr Queue::newestMarker() const {
  const std::lock_guard lock(mutex_);
  return newestMarker_;
}

/// Work that the application may have added counts as one more submission, which only a later marker follows.
Position Queue::end() { return Position{exposed_ ? ++submitted_ : submitted_.load()}; }

Position Queue::knownProgress() const {
  const std::lock_guard lock(mutex_);
  return newestMarker_ && newestMarker_->knownToHavePassed() ? marked_ : passed_;
}

}  // namespace ferry::inline FERRY_ABI::detail
