#pragma once

#include <optional>
#include <span>

#include <ferry/stream.hpp>

// The untyped core under every `allocateAsync` and `releaseAsync`.
namespace ferry::inline FERRY_ABI::detail {

/// Where memory is allocated: on a device, or in the order of a stream, on its device.
struct AllocationSite {
  AllocationSite(Device onDevice) : device(onDevice) {}
  AllocationSite(Stream onStream) : stream(onStream) {}

  Device device{};
  std::optional<Stream> stream{};
};

FERRY_API Status releaseAsync(std::span<const MemoryRef> allocations, Stream stream);
inline Status releaseAsync(const MemoryRef& allocation, Stream stream) {
  return releaseAsync({&allocation, 1}, stream);
}

/// Keeps a hazard for the stream's next `synchronize`, and drops any other outcome.
FERRY_API void deferHazard(const Status& outcome, Stream stream);

/// For an owner, which has nobody to return a refusal to. Calls `releaseAsync(Stream)` if there is a stream; when the
/// result is false, a plain release is left to do, which is always safe.
template <typename ReleaseAsync>
bool releasedOn(Stream stream, const ReleaseAsync& releaseAsync) {
  if (stream == Stream{}) {
    return false;
  }
  const Status outcome = releaseAsync(stream);
  if (!outcome.ok()) {
    deferHazard(outcome, stream);
  }
  return outcome.ok();
}

}  // namespace ferry::inline FERRY_ABI::detail
