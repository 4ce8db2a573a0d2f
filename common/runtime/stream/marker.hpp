#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>

#include "runtime/hazard/vector_clock.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Only a live marker is ever passed. The others order work within a recording, or within the application's capture.
enum class MarkerKind : std::uint8_t { Live, Recorded, Captured };

/// Owns a backend event, unless it is Recorded. It is what an Event refers to.
class Marker {
 public:
  /// `clock` is absent for an event that Ferry did not record.
  Marker(backend::EventObject* event, int device, Timing timing, MarkerKind kind = MarkerKind::Live,
         std::optional<VectorClock> clock = {})
      : event_(event), device_(device), timing_(timing), kind_(kind), clock_(std::move(clock)) {}
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;
  ~Marker();

  PotentialValue<bool> hasPassed();
  /// Polls for less time than waking from sleep would take.
  PotentialValue<bool> passesSoon();
  /// Polls for a moment, then sleeps.
  Status wait();
  /// Whether an earlier call saw it pass. Does not ask the backend.
  bool knownToHavePassed() const { return passed_; }

  /// For the hazard checker. The application's own event may follow anything on its device.
  VectorClock clock() const;

  backend::EventObject* event() const { return event_; }
  int device() const { return device_; }
  Timing timing() const { return timing_; }
  MarkerKind kind() const { return kind_; }

 private:
  backend::EventObject* event_;
  int device_;
  Timing timing_;
  MarkerKind kind_;
  std::optional<VectorClock> clock_;
  std::atomic<bool> passed_ = false;
};

using MarkerPtr = std::shared_ptr<Marker>;

}  // namespace ferry::inline FERRY_ABI::detail
