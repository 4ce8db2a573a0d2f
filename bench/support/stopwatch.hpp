#pragma once

#include "support/harness.hpp"

namespace ferry::bench {

struct Effort {
  int batches;
  /// On a processor some calls take seconds. No batch starts after this time, once `leastBatches` are done.
  std::chrono::seconds timeForBatches{10};
  int leastBatches = 3;
  Microseconds batchTime;
  std::size_t warmUpCalls;
  /// In a batch.
  std::size_t leastCalls;
};

/// Times batches of one contender's calls.
class Stopwatch {
 public:
  /// A batch should be long enough for draining the queue not to count.
  Stopwatch(const Contender& contender, const Workload& workload, const Effort& effort);

  /// For one call. Zero for a contender that is absent.
  Microseconds timeBatch();
  std::optional<Microseconds> median();

 private:
  Microseconds timeCalls(std::size_t count);
  Microseconds timeOnHost(std::size_t count);
  Microseconds timeOnDevice(std::size_t count);
  void call(std::size_t count);

  const Contender& contender_;
  Stream stream_;
  Timed timed_;
  std::size_t next_ = 0;
  std::size_t batchCalls_ = 0;
  std::vector<Microseconds> times_;
};

}  // namespace ferry::bench
