#pragma once

#include <memory>
#include <string_view>

#include <ferry/detail/memory_ref.hpp>
#include <ferry/handle_types.hpp>

namespace ferry::inline FERRY_ABI {

struct SemaphoreHandle {
  SemaphoreHandleType type = SemaphoreHandleType::TimelineFd;
  /// For the types that are descriptors. It stays the caller's, and may be closed as soon as the import returns.
  int fd = -1;
  /// For NvSciSync. It must outlive the import and the work on that.
  const void* object = nullptr;
};

/// Points to an NvSciSyncFence, which a wait reads and a signal writes.
struct NvSciFence {
  void* fence = nullptr;
};

namespace detail {
struct ImportedSemaphore;
}

/// Another API's semaphore, for `Stream::wait` and `Stream::signal`. Copies share it, and it may be dropped while work
/// on it is queued.
class FERRY_API ExternalSemaphore {
 public:
  /// The name appears in errors.
  static PotentialValue<ExternalSemaphore> import(const SemaphoreHandle& handle, std::string_view name,
                                                  Device device = {});

 private:
  friend detail::Access;
  std::shared_ptr<const detail::ImportedSemaphore> ref_;
};

}  // namespace ferry::inline FERRY_ABI
