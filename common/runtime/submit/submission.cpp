#include "runtime/submit/submission.hpp"

#include "base/host/process.hpp"
#include "runtime/stream/queues.hpp"

namespace ferry::inline FERRY_ABI::detail {

std::string Submission::fullName() const {
  return subject_.empty() ? std::string(name_) : fmt::format("{} {}", name_, subject_);
}

Status Submission::open() {
  if (!stream_) {
    FERRY_TRY(checkMayUseDevice());
    return Device{}.index().status();
  }
  FERRY_TRY_ASSIGN(encoder_, Encoder::open(*stream_));
  return blocking_ ? checkLiveFor("a blocking call") : Status::OK();
}

Status Submission::begin() {
  if (!stream_) {
    FERRY_TRY(waitForDevices());
  }
  if (!checksHazards()) {
    return Status::OK();
  }
  operation_.name = fullName();
  return encoder().admit(operation_);
}

Status Submission::waitForDevices() {
  FERRY_TRY_ASSIGN(encoder_, Encoder::open(defaultStream(devices_.empty() ? Device{} : Device(devices_.front()))));
  FERRY_TRY(waitForDevice(device()));
  for (const int other : devices_) {
    if (other != device()) {
      FERRY_TRY(waitForDevice(other));
    }
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
