#include "interop/handles.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/stream/deferred_leases.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

template <typename Type, std::size_t Count>
std::string_view nameAmong(const std::array<std::string_view, Count>& names, Type type) {
  const auto index = static_cast<std::size_t>(type);
  return index < Count ? names[index] : "unknown";
}

template <typename Handle, typename Type>
PotentialValue<int> checkAgainst(const Handle& handle, Device device, std::vector<Type> DeviceCapabilities::* list,
                                 Type objectType) {
  FERRY_TRY(checkMayUseDevice());
  FERRY_TRY_ASSIGN(const int index, device.index());
  // A program that imports every frame and never allocates must not pile up the earlier ones.
  collectLeases();
  const std::string_view type = toString(handle.type);
  const bool isObject = handle.type == objectType;
  if (!isObject && fcntl(handle.fd, F_GETFD) < 0) {
    return invalid("descriptor {} is not open", handle.fd);
  }
  const DeviceInfo& info = deviceInfo(index);
  const std::vector<Type>& taken = info.capabilities.*list;
  if (std::ranges::find(taken, handle.type) == taken.end()) {
    std::string others;  // NOLINT(misc-const-correctness): the loop adds to it.
    for (const Type other : taken) {
      others += fmt::format("{}{}", others.empty() ? "" : ", ", toString(other));
    }
    return failure(ErrType::UnsupportedAction, "{} cannot import {} handles on the {} backend; it takes {}", info.name,
                   type, kBackendName, others.empty() ? "none of this kind" : others);
  }
  if (isObject && handle.object == nullptr) {
    return invalid("the {} object is null", type);
  }
  return index;
}

}  // namespace

PotentialValue<int> checkHandle(const MemoryHandle& handle, Device device) {
  return checkAgainst(handle, device, &DeviceCapabilities::memoryImports, MemoryHandleType::NvSciBuf);
}

PotentialValue<int> checkHandle(const SemaphoreHandle& handle, Device device) {
  return checkAgainst(handle, device, &DeviceCapabilities::semaphoreImports, SemaphoreHandleType::NvSciSync);
}

Status asBadHandle(const Status& refusal, std::string_view type) {
  if (refusal.getType() != ErrType::RuntimeError) {
    return refusal;
  }
  return {
      Origin::ExternalModule, ErrType::InvalidConfiguration,
      fmt::format("the driver does not take it as a handle of type {}; check its type, its size and its device", type),
      refusal};
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

std::string_view toString(MemoryHandleType type) {
  return detail::nameAmong(
      std::array<std::string_view, 4>{"OpaqueFd", "CudaAllocationFd", "SharedMemoryFd", "NvSciBuf"}, type);
}

std::string_view toString(SemaphoreHandleType type) {
  return detail::nameAmong(std::array<std::string_view, 3>{"BinaryFd", "TimelineFd", "NvSciSync"}, type);
}

}  // namespace ferry::inline FERRY_ABI
