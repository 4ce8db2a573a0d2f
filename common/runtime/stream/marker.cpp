#include "runtime/stream/marker.hpp"

#include <thread>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "runtime/hazard/history.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

constexpr std::chrono::microseconds kPollingTime{100};

}  // namespace

Marker::~Marker() {
  if (event_ != nullptr && !isForkedChild()) {
    backend::destroyEvent(event_);
  }
}

VectorClock Marker::clock() const {
  if (!checksHazards()) {
    return {};
  }
  return clock_ ? *clock_ : History::ofProcess().clockOf(device_);
}

PotentialValue<bool> Marker::hasPassed() {
  FERRY_TRY(checkNotForked());
  if (kind_ != MarkerKind::Live) {
    return failure(ErrType::UnsupportedAction, "the event is part of a recording or a capture, and never passes");
  }
  if (passed_) {
    return true;
  }
  FERRY_TRY(checkMayUseDevice());
  FERRY_TRY_ASSIGN(const bool passed, backend::hasPassed(event_));
  if (passed) {
    passed_ = true;
  }
  return passed;
}

PotentialValue<bool> Marker::passesSoon() {
  const auto deadline = std::chrono::steady_clock::now() + kPollingTime;
  while (true) {
    FERRY_TRY_ASSIGN(const bool passed, hasPassed());
    if (passed || std::chrono::steady_clock::now() > deadline) {
      return passed;
    }
    std::this_thread::yield();
  }
}

Status Marker::wait() {
  FERRY_TRY_ASSIGN(const bool passed, passesSoon());
  if (!passed) {
    FERRY_TRY(backend::waitFor(event_));
    passed_ = true;
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
