#include "stream/marker.hpp"

#include <thread>

#include "core/errors.hpp"
#include "hazard/history.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

thread_local bool insideCallback = false;

constexpr std::chrono::microseconds kMoment{100};

}  // namespace

CallbackScope::CallbackScope() : outer_(std::exchange(insideCallback, true)) {}

CallbackScope::~CallbackScope() { insideCallback = outer_; }

Status checkOutsideCallback() {
  if (insideCallback) {
    return failure(ErrType::UnsupportedAction, "a stream's callback cannot use the device");
  }
  return Status::OK();
}

Marker::~Marker() {
  if (event_ != nullptr) {
    backend::destroyEvent(event_);
  }
}

Past Marker::past() const {
  if (!checksHazards()) {
    return {};
  }
  return past_ ? *past_ : History::ofProcess().pastOf(device_);
}

PotentialValue<bool> Marker::hasPassed() {
  if (kind_ != MarkerKind::Live) {
    return failure(ErrType::UnsupportedAction, "the event is part of a recording or a capture, and never passes");
  }
  if (passed_) {
    return true;
  }
  FERRY_TRY(checkOutsideCallback());
  FERRY_TRY_ASSIGN(const bool passed, backend::hasPassed(event_));
  if (passed) {
    passed_ = true;
  }
  return passed;
}

PotentialValue<bool> Marker::passesInAMoment() {
  const auto deadline = std::chrono::steady_clock::now() + kMoment;
  while (true) {
    FERRY_TRY_ASSIGN(const bool passed, hasPassed());
    if (passed || std::chrono::steady_clock::now() > deadline) {
      return passed;
    }
    std::this_thread::yield();
  }
}

Status Marker::wait() {
  FERRY_TRY_ASSIGN(const bool passed, passesInAMoment());
  if (!passed) {
    FERRY_TRY(backend::waitFor(event_));
    passed_ = true;
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
