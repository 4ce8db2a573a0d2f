// Preloaded, it gives every platform the name of Mesa's rusticl.

#include <dlfcn.h>

#include <cstring>

#include <ferry/backend/opencl.hpp>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are not this project's style.
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, std::size_t room, void* value,
                         std::size_t* bytes) {
  static const auto kReal = reinterpret_cast<decltype(&clGetPlatformInfo)>(dlsym(RTLD_NEXT, "clGetPlatformInfo"));
  const cl_int result = kReal(platform, name, room, value, bytes);
  constexpr char kName[] = "rusticl";
  if (name == CL_PLATFORM_NAME && value != nullptr && room >= sizeof kName) {
    std::memcpy(value, kName, sizeof kName);
  }
  return result;
}
