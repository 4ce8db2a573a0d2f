#include "driver.hpp"

#include "core/errors.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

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

}  // namespace ferry::inline FERRY_ABI::backend
