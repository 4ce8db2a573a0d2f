#pragma once

#include <vector>

#include "copy/transfer.hpp"
#include "stream/queue.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// A kernel call whose outputs are swapped for copies, so that it can run again and again without a trace.
class Rehearsal {
 public:
  Rehearsal(Queue& queue, const KernelCall& call)
      : queue_(queue), kernel_(call.kernel), arguments_(call.arguments.begin(), call.arguments.end()) {}
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  ~Rehearsal();

  /// Allocates the copies. Call it once, before `time`.
  Status prepare();

  /// Runs the kernel on the outputs' original contents, since it may depend on them, and gives its time on the device.
  PotentialValue<Microseconds> time(const Range& range);

 private:
  PotentialValue<Area> standInFor(Area output);

  Queue& queue_;
  const Kernel& kernel_;
  std::vector<Argument> arguments_;
  std::vector<MemoryRef> allocations_;
  std::vector<Transfer> resets_;
};

}  // namespace ferry::inline FERRY_ABI::detail
