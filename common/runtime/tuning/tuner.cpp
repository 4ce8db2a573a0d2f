#include "runtime/tuning/tuner.hpp"

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "base/kernel_names.hpp"
#include "runtime/tuning/trial_launch.hpp"
#include "runtime/tuning/tuning_table.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Odd, for the median, which also drops each shape's cold first run.
constexpr std::size_t kRounds = 9;

/// Where the calling thread's `tuneDuring` collects its results; null outside one.
thread_local std::vector<TuningResult>* session = nullptr;

class SessionScope {
 public:
  explicit SessionScope(std::vector<TuningResult>* results) : outer_(std::exchange(session, results)) {}
  SessionScope(const SessionScope&) = delete;
  SessionScope& operator=(const SessionScope&) = delete;
  ~SessionScope() { session = outer_; }

 private:
  std::vector<TuningResult>* outer_;
};

/// The range's own group comes first.
std::vector<GroupShape> candidatesFor(const Range& range) {
  std::vector groups{range.group};
  for (int items = kMaxGroupItems; items >= 64; items /= 2) {
    for (int width = items; width >= 4; width /= 2) {
      const GroupShape group{width, items / width};
      const bool mostlyInside = group.x < 2 * range.x && group.y < 2 * range.y;
      if (mostlyInside && group != range.group) {
        groups.push_back(group);
      }
    }
  }
  return groups;
}

}  // namespace

TimedShape chooseShape(std::span<const TimedShape> timed) {
  // Less than this is noise.
  constexpr double kClearGain = 1.03;
  const TimedShape fastest = std::ranges::min(timed, {}, &TimedShape::time);
  return fastest.time * kClearGain < timed.front().time ? fastest : timed.front();
}

PotentialValue<TuningResult> tuneNow(Encoder& encoder, const KernelCall& call, const Range& range) {
  const SessionScope trialsAreNotTuned(nullptr);
  TrialLaunch trial(encoder, call);
  FERRY_TRY(trial.prepare());

  // The shapes take turns, so that a drifting clock speed affects them alike.
  const std::vector<GroupShape> groups = candidatesFor(range);
  std::vector<std::array<Microseconds, kRounds>> times(groups.size());
  for (std::size_t round = 0; round < kRounds; ++round) {
    for (std::size_t index = 0; index < groups.size(); ++index) {
      FERRY_TRY_ASSIGN(times[index][round], trial.time(range.grouped(groups[index])));
    }
  }
  std::vector<TimedShape> timed(groups.size());
  for (std::size_t index = 0; index < groups.size(); ++index) {
    std::ranges::sort(times[index]);
    timed[index] = {groups[index], times[index][kRounds / 2]};
  }

  const TimedShape best = chooseShape(timed);
  addTunedGroups({{TuningKey::of(encoder.device(), call.kernel, range), best.group}});
  return TuningResult{variantName(call.kernel), timed.front(), best};
}

GroupShape bestGroup(Encoder& encoder, const KernelCall& call, const Range& range) {
  const std::optional<GroupShape> tuned = findTunedGroup(encoder.device(), call.kernel, range);
  if (tuned || session == nullptr || !encoder.isLive()) {
    return tuned.value_or(range.group);
  }
  const PotentialValue<TuningResult> result = tuneNow(encoder, call, range);
  session->push_back(result.ok()
                         ? result.value()
                         : TuningResult{variantName(call.kernel), {range.group}, {range.group}, result.status()});
  return session->back().best.group;
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<std::vector<TuningResult>> tuneDuring(const std::function<Status()>& work) {
  std::vector<TuningResult> results;
  const detail::SessionScope scope(&results);
  FERRY_TRY(work ? work() : detail::invalid("tuneDuring: the work is empty"));
  return results;
}

}  // namespace ferry::inline FERRY_ABI
