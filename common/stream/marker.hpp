#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "backend.hpp"

namespace ferry::detail {

/// Fails on a thread that is running a stream's callback, where the device is out of reach.
Status checkOutsideCallback();

/// Marks the calling thread as running a callback, for its lifetime.
class CallbackScope {
 public:
  CallbackScope();
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;
  ~CallbackScope();
};

/// Owns a recorded backend event. It is what an Event refers to.
class Marker {
 public:
  Marker(backend::EventObject* event, int device, Timing timing) : event_(event), device_(device), timing_(timing) {}
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;
  ~Marker() { backend::destroyEvent(event_); }

  PotentialValue<bool> hasPassed();
  /// Polls for less time than waking from sleep would take.
  PotentialValue<bool> passesInAMoment();
  /// Polls for a moment, then sleeps.
  Status wait();
  /// Whether an earlier call saw it pass. Does not ask the backend.
  bool knownToHavePassed() const { return passed_; }

  backend::EventObject* event() const { return event_; }
  int device() const { return device_; }
  Timing timing() const { return timing_; }

 private:
  backend::EventObject* event_;
  int device_;
  Timing timing_;
  std::atomic<bool> passed_ = false;
};

using MarkerPtr = std::shared_ptr<Marker>;

}  // namespace ferry::detail
