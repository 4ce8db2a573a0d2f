#include "base/host/process.hpp"
#include "runtime/replay/recorded_work.hpp"
#include "runtime/stream/deferred_leases.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

PotentialValue<RecordedContents> contentsOf(const std::function<Status()>& work) {
  FERRY_TRY(checkMayUseDevice());
  if (Recorder* const outer = Recorder::current()) {
    return outer->refuse("making a recording");
  }
  if (!work) {
    return invalid("the work is empty");
  }
  Recorder recorder;
  FERRY_TRY(work());
  return recorder.finish();
}

PotentialValue<std::shared_ptr<RecordedWork>> recordWork(const std::function<Status()>& work) {
  FERRY_TRY_ASSIGN(RecordedContents contents, contentsOf(work));
  collectLeases();
  auto recorded = std::make_shared<RecordedWork>(std::move(contents));
  FERRY_TRY(recorded->makeGraph());
  return recorded;
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<Recording> Recording::record(const std::function<Status()>& work) {
  return detail::Access::make<Recording>(detail::named("Recording::record", detail::recordWork(work)));
}

Status Recording::replay(Stream stream) const {
  return detail::Submission::async("Recording::replay", stream).perform([&](detail::Submission& submission) {
    return ref_ ? submission.run([&](detail::Encoder& encoder) { return ref_->replay(encoder); })
                : detail::invalid("it was never recorded, or was moved from");
  });
}

std::size_t Recording::stepCount() const { return ref_ ? ref_->stepCount() : 0; }

}  // namespace ferry::inline FERRY_ABI
