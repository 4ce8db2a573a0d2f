#include "picture/frame_job.hpp"

namespace ferry::bench {

SetUp setUpFor(const FrameJob& job) {
  return [job](Workload& workload) {
    const test::Picture source = randomPicture(job.from);
    const test::Picture before = randomPicture(job.to);
    const std::size_t movedBytes = source.bytes.size() + before.bytes.size() + job.otherBytes;
    const std::vector<Frame> sources = copiesOf(workload, source, setsFor(movedBytes));
    const std::vector<Frame> results = copiesOf(workload, before, sources.size());
    for (std::size_t set = 0; set < sources.size(); ++set) {
      workload.ferry.calls.emplace_back([call = job.bind(workload, results[set], sources[set]),
                                         on = workload.stream.borrow()] { require(call(on)); });
    }
    workload.ferry.calls.front()();
    requireNoMismatch(job.check(pictureIn(results.front()), source, before));
    workload.limitByCopy(movedBytes);
    workload.timed = onGpu() ? Timed::DeviceOnly : Timed::UntilDone;
  };
}

}  // namespace ferry::bench
