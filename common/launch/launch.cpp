#include <bit>
#include <limits>

#include "core/errors.hpp"
#include "core/profiler_range.hpp"
#include "launch/checked_launch.hpp"
#include "launch/kernel_names.hpp"
#include "memory/allocations.hpp"
#include "memory/area.hpp"
#include "stream/queues.hpp"
#include "tuning/tuner.hpp"
#include "tuning/tuning_table.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

constexpr std::int64_t kMaxExtent = std::numeric_limits<int>::max();

/// As wide as the range allows, since neighbours in x are usually neighbours in memory. Images are tiled, and prefer
/// groups that are too.
GroupShape defaultGroup(const Kernel& kernel, const Range& range) {
  const bool usesImages = std::ranges::any_of(kernel.parameters, [](const Parameter& parameter) {
    return parameter.kind == ParameterKind::Surface || parameter.kind == ParameterKind::Cubemap;
  });
  const auto enclosing = [](std::int64_t extent, int limit) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min<std::int64_t>(extent, limit))));
  };
  const int preferredHeight = enclosing(range.y, usesImages ? 16 : 4);
  const int width = enclosing(range.x, kMaxGroupItems / preferredHeight);
  return {width, enclosing(range.y, kMaxGroupItems / width)};
}

Status checkRange(const Range& range) {
  if (std::min({range.x, range.y, range.z}) < 0 || std::max({range.x, range.y, range.z}) > kMaxExtent) {
    return invalid("the range is {}x{}x{}, and each side must be from 0 to {}", range.x, range.y, range.z, kMaxExtent);
  }
  if (range.group != GroupShape{} && !isValid(range.group)) {
    return invalid("a group of {}x{} is not from 1 to {} items", range.group.x, range.group.y, kMaxGroupItems);
  }
  return Status::OK();
}

Status checkPlane(const Area& area, ElementType element) {
  const Layout2D& layout = area.layout;
  if (layout.widthBytes % element.bytes != 0 || (layout.height > 1 && layout.pitchBytes % element.bytes != 0) ||
      area.memory.address.offset % element.alignment != 0) {
    return invalid("the width ({} bytes), pitch ({}) and start of {} must be multiples of its {}-byte elements",
                   layout.widthBytes, layout.pitchBytes, nameOf(area.memory), element.bytes);
  }
  if (std::max(layout.widthBytes / element.bytes, layout.height) > kMaxExtent) {
    return invalid("{} is more than {} elements wide or high", nameOf(area.memory), kMaxExtent);
  }
  return Status::OK();
}

Status checkArgument(const KernelCall& call, std::size_t index, int device) {
  const Parameter& parameter = call.kernel.parameters[index];
  const Area& area = call.arguments[index].area;
  if (parameter.kind == ParameterKind::Value || parameter.kind == ParameterKind::Constant) {
    return Status::OK();
  }
  FERRY_TRY(checkLive(area.memory, "the memory"));
  if (area.memory.device != device) {
    return invalid("{} is on device {}, and the stream on device {}", nameOf(area.memory), area.memory.device, device);
  }
  if (parameter.kind == ParameterKind::Plane) {
    return checkPlane(area, parameter.type.element);
  }
  if (parameter.kind == ParameterKind::Surface) {
    const backend::ImageShape whole = shapeOfImage(area.memory);
    if (whole.cubemap || area.layout.widthBytes != whole.rowBytes() || area.layout.height != whole.rows()) {
      return invalid("a kernel takes a whole Surface, and this view is a part of {}", nameOf(area.memory));
    }
  }
  for (std::size_t other = 0; isImage(area) && other < index; ++other) {
    if (call.arguments[other].area.memory.id == area.memory.id &&
        call.kernel.parameters[other].written != parameter.written) {
      return invalid("one kernel cannot both read and write the surface {}", nameOf(area.memory));
    }
  }
  return Status::OK();
}

bool hasNoItems(const Range& range) { return range.x == 0 || range.y == 0 || range.z == 0; }

/// Gives the stream's queue.
PotentialValue<QueuePtr> checkLaunch(const KernelCall& call, const Range& range, Stream stream) {
  FERRY_TRY_ASSIGN(QueuePtr queue, findQueue(stream));
  FERRY_TRY(checkRange(range));
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    Status status = checkArgument(call, index, queue->device());
    const Area& area = call.arguments[index].area;
    if (status.ok() && !hasNoItems(range) && isImage(area) && isEmpty(area.layout)) {
      status = invalid("the surface {} has no texels", nameOf(area.memory));
    }
    if (!status.ok()) {
      return named(fmt::format("argument {}", index + 1), status);
    }
  }
  return queue;
}

Range withGroup(const Kernel& kernel, const Range& range) {
  return range.group == GroupShape{} ? range.grouped(defaultGroup(kernel, range)) : range;
}

/// `outputs` is how it uses the memory that is not const.
Status admit(Queue& queue, const KernelCall& call, std::string_view verb, UseMode outputs) {
  if (!checksHazards()) {
    return Status::OK();
  }
  const std::string name = fmt::format("{} {}", verb, nameIn(call.kernel.decoratedName));
  Operation operation{name};
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    operation.add(call.kernel.parameters[index].written ? outputs : UseMode::Reads, call.arguments[index].area);
  }
  return queue.admit(operation);
}

Status checkAndEnqueue(const KernelCall& call, const Range& range, Stream stream) {
  FERRY_TRY_ASSIGN(const QueuePtr queue, checkLaunch(call, range, stream));
  if (hasNoItems(range)) {
    return Status::OK();
  }
  FERRY_TRY(admit(*queue, call, "launch", UseMode::Writes));
  return enqueueChecked(*queue, call, range);
}

PotentialValue<TuningResult> checkAndTune(const KernelCall& call, const Range& range, Stream stream) {
  FERRY_TRY_ASSIGN(const QueuePtr queue, checkLaunch(call, range, stream));
  FERRY_TRY(queue->checkLiveFor("tuning"));
  if (hasNoItems(range)) {
    return TuningResult{variantName(call.kernel), {}, {}};
  }
  FERRY_TRY(admit(*queue, call, "tune", UseMode::Reads));
  FERRY_TRY_ASSIGN(TuningResult result, tuneNow(*queue, call, withGroup(call.kernel, range)));
  FERRY_TRY(queue->finish());
  return result;
}

}  // namespace

Status enqueueChecked(Queue& queue, const KernelCall& call, const Range& range) {
  for (const Argument& argument : call.arguments) {
    FERRY_TRY(queue.noteUse(argument.area.memory));
  }
  if (call.kernel.sharesGroupMemory()) {
    return queue.launch(call, range);
  }
  return queue.launch(call, range.grouped(bestGroup(queue, call, withGroup(call.kernel, range))));
}

Status launch(const KernelCall& call, const Range& range, Stream stream) {
  const std::string_view name = nameIn(call.kernel.decoratedName);
  const ProfilerRange profiled(name);
  const Status status = checkAndEnqueue(call, range, stream);
  return status.ok() ? status : named(fmt::format("launch {}", name), status);
}

PotentialValue<TuningResult> tune(const KernelCall& call, const Range& range, Stream stream) {
  const ProfilerRange profiled("tune");
  return named(fmt::format("tune {}", nameIn(call.kernel.decoratedName)), checkAndTune(call, range, stream));
}

}  // namespace ferry::inline FERRY_ABI::detail
