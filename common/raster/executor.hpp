#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "raster/schedule.hpp"

// What runs the steps of a Schedule, apart from plain copies. GPU backends link raster/gpu; the CPU has its own.
namespace ferry::inline FERRY_ABI::detail {

class Queue;

inline const Area& areaOf(const Source& source) { return Access::ref(source).area; }

/// Live, on the queue's device, and with the sizes and at least the alignments that were planned for.
struct RasterMemory {
  const Area& dst;
  std::span<const Source> sources;
  std::span<const std::byte> fill;
};

enum class Binding : bool {
  /// It may take a launch for every kMaxListedBuffers sources.
  AnySources,
  /// Only for the addresses that it was prepared with.
  TheseSources,
};

struct Executable;
using ExecutablePtr = std::shared_ptr<const Executable>;

/// See ScheduleOptions.
bool executorPads();

ExecutablePtr prepareSteps(const Schedule& schedule, std::span<const Source> sources, Binding binding);
std::size_t launchesOf(const Executable& executable);
/// What `execute` needs in device memory. It may be empty.
std::span<const std::byte> tableOf(const Executable& executable);
Status execute(Queue& queue, const ExecutablePtr& executable, const Area& table, const RasterMemory& memory);

}  // namespace ferry::inline FERRY_ABI::detail
