#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>

#include "backend.hpp"
#include "hazard/past.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Fails on a thread that is running a stream's callback, where the device is out of reach.
Status checkOutsideCallback();

/// Marks the calling thread as running a callback, for its lifetime.
class CallbackScope {
 public:
  CallbackScope();
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;
  ~CallbackScope();

 private:
  bool outer_;
};

/// Only a live marker is ever passed. The others order work within a recording, or within the application's capture.
enum class MarkerKind : std::uint8_t { Live, Recorded, Captured };

/// Owns a backend event, unless it is Recorded. It is what an Event refers to.
class Marker {
 public:
  /// `past` is absent for an event that Ferry did not record.
  Marker(backend::EventObject* event, int device, Timing timing, MarkerKind kind = MarkerKind::Live,
         std::optional<Past> past = {})
      : event_(event), device_(device), timing_(timing), kind_(kind), past_(std::move(past)) {}
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;
  ~Marker();

  PotentialValue<bool> hasPassed();
  /// Polls for less time than waking from sleep would take.
  PotentialValue<bool> passesInAMoment();
  /// Polls for a moment, then sleeps.
  Status wait();
  /// Whether an earlier call saw it pass. Does not ask the backend.
  bool knownToHavePassed() const { return passed_; }

  /// For the hazard checker. The application's own event may follow anything on its device.
  Past past() const;

  backend::EventObject* event() const { return event_; }
  int device() const { return device_; }
  Timing timing() const { return timing_; }
  MarkerKind kind() const { return kind_; }

 private:
  backend::EventObject* event_;
  int device_;
  Timing timing_;
  MarkerKind kind_;
  std::optional<Past> past_;
  std::atomic<bool> passed_ = false;
};

using MarkerPtr = std::shared_ptr<Marker>;

}  // namespace ferry::inline FERRY_ABI::detail
