#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include <ferry/backend/opencl.hpp>

#include "runtime/seam/core.hpp"

// OpenCL's C API with Statuses and owners.
namespace ferry::inline FERRY_ABI::backend {

Status check(cl_int result, const char* call);
/// For calls on Ferry's queues and their events. Only there does a driver's code show that the context is lost:
/// NVIDIA's compiler fails with the same one.
Status checkQueueCall(cl_int result, const char* call);

/// Gives DeviceLost with that cause, and from then on `checkNotLost` does too.
Status noteLoss(const Status& cause);
/// Comes before new work and objects, which a driver goes on accepting for a dead context. Waits still ask the driver,
/// since work on another device may be running.
Status checkNotLost();

/// For a driver that destroys its own objects at exit, and crashes if an application's destructor calls it later. Call
/// this after the driver has made some. From just before their end it counts as lost, and is not called at all.
void expectDriverToEndAtExit();
bool hasDriverEnded();

class Releaser {
 public:
  template <typename Object>
  void operator()(Object* object) const {
    if (!hasDriverEnded()) {
      release(object);
    }
  }

 private:
  static void release(cl_context context) { clReleaseContext(context); }
  static void release(cl_command_queue queue) { clReleaseCommandQueue(queue); }
  static void release(cl_event event) { clReleaseEvent(event); }
  static void release(cl_kernel kernel) { clReleaseKernel(kernel); }
  static void release(cl_mem memory) { clReleaseMemObject(memory); }
  static void release(cl_program program) { clReleaseProgram(program); }
};

/// One reference to an OpenCL object.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser>;

/// For the calls that return an object, and report through their last parameter.
template <typename Function, typename... Arguments>
auto create(const char* call, Function function, Arguments... arguments)
    -> PotentialValue<Owned<decltype(function(arguments..., nullptr))>> {
  FERRY_TRY(checkNotLost());
  cl_int result = CL_SUCCESS;
  auto* const object = function(arguments..., &result);
  FERRY_TRY(check(result, call));
  return Owned<decltype(function(arguments..., nullptr))>(object);
}

/// `query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_...)` gives the value, or zero if the driver does not have it.
template <typename T, typename Function, typename... Arguments>
T query(Function function, Arguments... arguments) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression, bugprone-multi-level-implicit-pointer-conversion): T may be a handle.
  return !hasDriverEnded() && function(arguments..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

template <typename Function, typename... Arguments>
std::string queryText(Function function, Arguments... arguments) {
  std::size_t bytes = 0;
  function(arguments..., 0, nullptr, &bytes);
  std::string text(bytes, '\0');
  function(arguments..., bytes, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

/// For the calls that give a list. One that fails lists none.
template <typename T, typename Function, typename... Arguments>
std::vector<T> queryList(Function function, Arguments... arguments) {
  cl_uint count = 0;
  std::vector<T> list(function(arguments..., 0, nullptr, &count) == CL_SUCCESS ? count : 0);
  if (!list.empty() && function(arguments..., count, list.data(), nullptr) != CL_SUCCESS) {
    list.clear();
  }
  return list;
}

inline cl_image_desc describeImage(std::size_t width, std::size_t height) {
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE2D;
  description.image_width = width;
  description.image_height = height;
  return description;
}

inline cl_mem memoryOf(Address address) { return static_cast<cl_mem>(address.object); }
inline cl_mem memoryOf(const Area& area) { return memoryOf(area.memory.address); }

}  // namespace ferry::inline FERRY_ABI::backend

#define FERRY_CL_CHECKED_BY(checker, function, ...)                      \
  (::ferry::backend::hasDriverEnded() ? ::ferry::backend::checkNotLost() \
                                      : ::ferry::backend::checker(function(__VA_ARGS__), #function))
/// `FERRY_CL(clRetainEvent, event)` makes the call and gives its Status.
#define FERRY_CL(...) FERRY_CL_CHECKED_BY(check, __VA_ARGS__)
#define FERRY_CL_QUEUE(...) FERRY_CL_CHECKED_BY(checkQueueCall, __VA_ARGS__)
/// `FERRY_CL_CREATE(clCreateKernel, program, name)` gives the new object's owner.
#define FERRY_CL_CREATE(function, ...) ::ferry::backend::create(#function, function, __VA_ARGS__)
