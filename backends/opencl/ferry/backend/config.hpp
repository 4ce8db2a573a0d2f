#pragma once

#define FERRY_ABI on_opencl

namespace ferry::inline FERRY_ABI {
/// For people to read. Code branches on capabilities.
inline constexpr const char* kBackendName = "opencl";
inline constexpr bool kHasDevicePointers = false;
}  // namespace ferry::inline FERRY_ABI
