#pragma once

#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "runtime/seam/core.hpp"

// What a recording holds: the seam's calls, with their own copies of the arguments.
namespace ferry::inline FERRY_ABI::detail {

struct RecordedCopy {
  Area dst;
  Area src;
};

class RecordedLaunch {
 public:
  RecordedLaunch(const KernelCall& call, const Range& range);
  RecordedLaunch(RecordedLaunch&&) = default;
  RecordedLaunch& operator=(RecordedLaunch&&) = default;
  ~RecordedLaunch() = default;

  KernelCall call() const { return {*kernel_, arguments_}; }
  const Range& range() const { return range_; }

 private:
  const Kernel* kernel_;
  Range range_;
  std::vector<Argument> arguments_;
  /// What the arguments point to.
  std::vector<std::vector<std::byte>> values_;
};

/// A callback that does not throw, and may run and be dropped on any thread.
using LastingCallback = std::shared_ptr<const std::function<void()>>;

/// Indices of steps, sorted.
using StepSet = std::vector<std::size_t>;

struct RecordedStep {
  using Action = std::variant<RecordedCopy, RecordedLaunch, LastingCallback>;

  Action action;
  /// All are earlier in the list, so running the list in order is always right.
  StepSet after;
};

}  // namespace ferry::inline FERRY_ABI::detail
