#pragma once

#include <vector>

#include "runtime/submit/encoder.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// A kernel call whose outputs are swapped for copies, so that it can run again and again without a trace.
class TrialLaunch {
 public:
  TrialLaunch(Encoder& encoder, const KernelCall& call)
      : encoder_(encoder), kernel_(call.kernel), arguments_(call.arguments.begin(), call.arguments.end()) {}
  TrialLaunch(const TrialLaunch&) = delete;
  TrialLaunch& operator=(const TrialLaunch&) = delete;
  ~TrialLaunch();

  /// Allocates the copies. Call it once, before `time`.
  Status prepare();

  /// Runs the kernel on the outputs' original contents, since it may depend on them, and gives its time on the device.
  PotentialValue<Microseconds> time(const Range& range);

 private:
  PotentialValue<Area> copyOf(Area output);

  Encoder& encoder_;
  const Kernel& kernel_;
  std::vector<Argument> arguments_;
  std::vector<MemoryRef> allocations_;
  /// From each output to its copy.
  std::vector<RecordedCopy> resets_;
};

}  // namespace ferry::inline FERRY_ABI::detail
