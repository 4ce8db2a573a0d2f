#include "stream/submission.hpp"

#include "stream/fence.hpp"

namespace ferry::inline FERRY_ABI::detail {

Status Submission::open() {
  if (!stream_) {
    FERRY_TRY(checkOutsideCallback());
    return Device{}.index().status();
  }
  FERRY_TRY_ASSIGN(queue_, findQueue(*stream_));
  return blocking_ ? queue_->checkLiveFor("a blocking call") : Status::OK();
}

Status Submission::waitForDevices() {
  FERRY_TRY_ASSIGN(queue_, findQueue(defaultStream(devices_.empty() ? Device{} : Device(devices_.front()))));
  FERRY_TRY(waitForDevice(queue_->device()));
  for (const int device : devices_) {
    FERRY_TRY(device == queue_->device() ? Status::OK() : waitForDevice(device));
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
