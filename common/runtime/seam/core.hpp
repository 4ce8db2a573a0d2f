#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <ferry/detail/kernel_call.hpp>
#include <ferry/host_buffer.hpp>
#include <ferry/stream.hpp>
#include <ferry/surface.hpp>

// The seam is all that a backend implements, bound at link time. This is the core that each one must have. The other
// headers here are groups on top, and for an optional one a backend may link its file from absent/.
//
// Arguments are valid, in bounds and not empty, and device memory belongs to the stream's device. Any thread may call,
// and must find its driver state as it left it. A failure's message names the driver's call; common/ adds the rest.
// A call that fails may be made again, unless it says DeviceLost. When an event says so, no work on its device will run
// any more.
namespace ferry::inline FERRY_ABI::backend {

using detail::Address;
using detail::Area;

// Devices

/// Called once. Either gives at least one device or says why there is none. Until it has succeeded, only the profiler's
/// ranges are called.
PotentialValue<std::vector<DeviceInfo>> openDevices();
PotentialValue<std::size_t> freeMemoryBytes(int device);
/// Makes the device current for the calling thread's native calls.
Status makeCurrent(int device);

// Memory

struct ImageShape {
  std::size_t width = 0;
  std::size_t height = 0;
  TexelFormat format{};
  bool cubemap = false;

  std::size_t rowBytes() const { return width * format.bytes(); }
  std::size_t rows() const { return cubemap ? height * kCubeFaces : height; }
};

/// These fail with OutOfResources when memory is short. Freeing happens only after all work on the memory is done.
PotentialValue<Address> allocateDevice(int device, std::size_t bytes);
void freeDevice(int device, Address address);
PotentialValue<Address> allocatePinned(int device, std::size_t bytes, HostAlloc flags);
void freePinned(int device, Address address);
PotentialValue<Address> allocateImage(int device, const ImageShape& shape);
void freeImage(int device, Address address);

/// The same texels as Device memory, where the backend keeps images as plain rows. Anything else comes back unchanged.
Area asRowsIfLinear(Area area);

/// What the driver knows of an address that the application gave.
struct PointerInfo {
  bool hostAccess = true;
  bool deviceAccess = false;
  /// Whether `copy` can use it as it stands, without staging.
  bool pinned = false;
  /// Set where it belongs to one device.
  std::optional<int> device{};
};

PointerInfo inspectPointer(const void* pointer);

// Streams and events

struct StreamObject;
struct EventObject;

PotentialValue<StreamObject*> createStream(int device, StreamPriority priority);
/// The stream is idle, or else it was adopted and its native handle is left alone.
void destroyStream(StreamObject* stream);
Status flush(StreamObject* stream);
/// The callback does not throw, and is destroyed before the stream moves on.
Status enqueueCallback(StreamObject* stream, std::function<void()> callback);

/// The event is certain to be reached without a further call.
PotentialValue<EventObject*> recordEvent(StreamObject* stream, Timing timing);
/// An event after the work that the application queued on the device outside Ferry; null if that cannot be known.
PotentialValue<EventObject*> recordForeignWork(int device);
/// May be called from a callback, and before the event has passed.
void destroyEvent(EventObject* event);
/// The event may belong to another device.
Status enqueueWait(StreamObject* stream, EventObject* event);
PotentialValue<bool> hasPassed(EventObject* event);
/// Sleeps.
Status waitFor(EventObject* event);
/// Both are timed, on one device, and have passed.
PotentialValue<Milliseconds> elapsed(EventObject* start, EventObject* end);

// Work

/// The driver's copy. The areas have one width and height, at least one is on the device, and neither is Pageable.
/// A buffer that faces an image whose bits kernels do not keep is packed, and aligned to its texels.
Status copy(StreamObject* stream, const Area& dst, const Area& src);
/// Whether `readBits` and `writeBits` are exact for every texel of that format. Where they are not, `writeBits` still
/// is for zeros and normal numbers.
bool kernelsKeepBits(TexelFormat format);

/// Whether to use Ferry's kernel between these two areas on the device: it is faster, or `copy` cannot do it.
bool kernelCopiesFaster(const Area& dst, const Area& src);
/// The range's group shape is set.
Status launch(StreamObject* stream, const detail::KernelCall& call, const Range& range);

// Profilers

/// Ranges nest on each thread. They need no device.
void beginRange(std::string_view name);
void endRange();

}  // namespace ferry::inline FERRY_ABI::backend
