#pragma once

#define FERRY_ABI on_cpu

namespace ferry::inline FERRY_ABI {
/// For people to read. Code branches on capabilities.
inline constexpr const char* kBackendName = "cpu";
inline constexpr bool kHasDevicePointers = true;
}  // namespace ferry::inline FERRY_ABI
