#include "driver.hpp"

#include <atomic>
#include <cstdlib>

#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

constexpr const char* kLoss = "the context is lost until the process restarts";
enum class DriverState : std::uint8_t { Working, Lost, Ended };
std::atomic<DriverState> driverState = DriverState::Working;

/// NVIDIA's own code, after a kernel has faulted.
constexpr cl_int kKernelFault = -9999;

#define FERRY_NAME(error) \
  case error:             \
    return #error

const char* nameOfError(cl_int result) {
  switch (result) {
    FERRY_NAME(CL_DEVICE_NOT_FOUND);
    FERRY_NAME(CL_DEVICE_NOT_AVAILABLE);
    FERRY_NAME(CL_COMPILER_NOT_AVAILABLE);
    FERRY_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    FERRY_NAME(CL_OUT_OF_RESOURCES);
    FERRY_NAME(CL_OUT_OF_HOST_MEMORY);
    FERRY_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
    FERRY_NAME(CL_MEM_COPY_OVERLAP);
    FERRY_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
    FERRY_NAME(CL_BUILD_PROGRAM_FAILURE);
    FERRY_NAME(CL_MAP_FAILURE);
    FERRY_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    FERRY_NAME(CL_INVALID_VALUE);
    FERRY_NAME(CL_INVALID_DEVICE);
    FERRY_NAME(CL_INVALID_CONTEXT);
    FERRY_NAME(CL_INVALID_COMMAND_QUEUE);
    FERRY_NAME(CL_INVALID_MEM_OBJECT);
    FERRY_NAME(CL_INVALID_IMAGE_SIZE);
    FERRY_NAME(CL_INVALID_BINARY);
    FERRY_NAME(CL_INVALID_ARG_SIZE);
    FERRY_NAME(CL_INVALID_KERNEL_ARGS);
    FERRY_NAME(CL_INVALID_WORK_GROUP_SIZE);
    FERRY_NAME(CL_INVALID_EVENT);
    FERRY_NAME(CL_INVALID_OPERATION);
    FERRY_NAME(CL_INVALID_BUFFER_SIZE);
    default:
      return "error";
  }
}

#undef FERRY_NAME

}  // namespace

Status check(cl_int result, const char* call) {
  if (result == CL_SUCCESS) {
    return Status::OK();
  }
  const bool outOfMemory = result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY;
  return detail::failure(outOfMemory ? ErrType::OutOfResources : ErrType::RuntimeError, "{} failed: {} ({})", call,
                         nameOfError(result), result);
}

Status checkQueueCall(cl_int result, const char* call) {
  const Status outcome = check(result, call);
  // Ferry holds a reference to each of its queues, so one is invalid only when the driver has given it up.
  return result == kKernelFault || result == CL_INVALID_COMMAND_QUEUE ? noteLoss(outcome) : outcome;
}

Status noteLoss(const Status& cause) {
  DriverState working = DriverState::Working;
  driverState.compare_exchange_strong(working, DriverState::Lost);
  return {Origin::GPU, ErrType::DeviceLost, kLoss, cause};
}

Status checkNotLost() {
  if (driverState == DriverState::Working) {
    return Status::OK();
  }
  return {Origin::GPU, ErrType::DeviceLost,
          hasDriverEnded() ? "the process is exiting, and the driver has ended" : kLoss};
}

void expectDriverToEndAtExit() {
  // Exit goes through handlers and static objects from the last to the first.
  static_cast<void>(std::atexit([] { driverState = DriverState::Ended; }));
}

bool hasDriverEnded() { return driverState == DriverState::Ended; }

}  // namespace ferry::inline FERRY_ABI::backend
