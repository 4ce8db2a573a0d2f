#include "fault/sweep.hpp"

#include <algorithm>
#include <iostream>

#include "fault/faults.hpp"
#include "transfer/copy/staging_ring.hpp"

namespace ferry::test {
namespace {

/// Lets go of all that the library keeps for later, so that any object still left has leaked.
void settle() {
  using detail::StagingRing;
  REQUIRE_OK(Device{}.synchronize());
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  REQUIRE_OK(MemoryPool::pinned().trim());
  StagingRing& ring = StagingRing::of(take(Device{}.index()));
  std::vector<StagingRing::Lane> lanes(StagingRing::kMaxLanes);
  std::ranges::generate(lanes, [&] { return take(ring.take()); });
  for (StagingRing::Lane& lane : lanes) {
    lane.slots[0].used = lane.slots[1].used = {};
    ring.giveBack(lane);
  }
  // A stream keeps its newest event.
  REQUIRE_OK(Stream::getDefault().recordEvent());
  REQUIRE_OK(Device{}.synchronize());
}

/// Ferry makes these calls for its own housekeeping too, and then tries again later.
bool mayGoUnreported(std::string_view function, Fault fault) {
  return function == "recordEvent" || function == "recordForeignWork" || function == "hasPassed" ||
         function == "flowCapabilities" || (fault.lasts && function.starts_with("allocate"));
}

class Sweep {
 public:
  Sweep(const Bytes& expected, const Scenario& scenario) : expected_(expected), scenario_(scenario) {}

  /// False once the fault lies past the scenario's last call.
  bool runWith(Fault fault) {
    armFault(fault);
    const Status outcome = run();
    const std::optional<std::string_view> struck = disarmFault();
    const std::string function(struck.value_or("none"));
    INFO("call ", fault.call, " is ", function, "; lasts: ", fault.lasts, "; outcome: ", outcome.toString());
    if (outcome.ok()) {
      REQUIRE((!struck || mayGoUnreported(function, fault)));
      REQUIRE_BYTES(output_, expected_);
    } else {
      REQUIRE(outcome.toString().find(kInjected) != std::string::npos);
      ++reported;
    }
    settle();
    return struck.has_value();
  }

  void runCleanly() {
    REQUIRE_OK(run());
    REQUIRE_BYTES(output_, expected_);
    settle();
  }

  std::size_t reported = 0;

 private:
  Status run() {
    output_.assign(expected_.size(), 0xCD);
    return scenario_(output_);
  }

  const Bytes& expected_;
  const Scenario& scenario_;
  Bytes output_;
};

}  // namespace

void sweepFaults(const Bytes& expected, const Scenario& scenario) {
  Sweep sweep(expected, scenario);
  // First through what is set up only once. That moves the later calls forward, so each place is tried twice.
  for (std::size_t attempt = 0; sweep.runWith({attempt / 2});) {
    ++attempt;
  }
  const LiveObjects objects = liveBackendObjects();
  const std::size_t descriptors = openDescriptors();
  for (const bool lasts : {false, true}) {
    for (Fault fault{0, lasts}; sweep.runWith(fault); ++fault.call) {
      INFO("after call ", fault.call, "; lasts: ", lasts);
      REQUIRE(liveBackendObjects() == objects);
      REQUIRE(openDescriptors() == descriptors);
      sweep.runCleanly();
    }
  }
  CHECK(sweep.reported > 0);
  std::cout << "faults: " << sweep.reported << " were reported\n";
}

}  // namespace ferry::test
