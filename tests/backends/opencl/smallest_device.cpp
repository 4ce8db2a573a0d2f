// For LD_PRELOAD: makes any device one with the least that OpenCL 1.2 asks of a full profile, and holds Ferry to that.

#include <dlfcn.h>

#include <cstring>

#include <ferry/backend/opencl.hpp>

namespace {

constexpr std::size_t kArgumentBytes = 1024;

template <typename Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <typename T>
void answer(void* value, T least) {
  if (value != nullptr) {
    std::memcpy(value, &least, sizeof least);
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* written) {
  const cl_int result = next<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, name, size, value, written);
  if (name == CL_DEVICE_IMAGE_SUPPORT) {
    answer(value, cl_bool{CL_FALSE});
  } else if (name == CL_DEVICE_MAX_PARAMETER_SIZE) {
    answer(value, kArgumentBytes);
  } else if (name == CL_DEVICE_LOCAL_MEM_SIZE) {
    answer(value, cl_ulong{32768});
  }
  return result;
}

/// Ferry sets a kernel's arguments in order, on one thread.
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  static thread_local std::size_t bytes = 0;
  bytes = (index == 0 ? 0 : bytes) + size;
  return bytes > kArgumentBytes ? CL_OUT_OF_RESOURCES
                                : next<decltype(clSetKernelArg)>("clSetKernelArg")(kernel, index, size, value);
}

cl_mem clCreateImage(cl_context /*context*/, cl_mem_flags /*flags*/, const cl_image_format* /*format*/,
                     const cl_image_desc* /*description*/, void* /*memory*/, cl_int* result) {
  answer(result, cl_int{CL_INVALID_OPERATION});
  return nullptr;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
