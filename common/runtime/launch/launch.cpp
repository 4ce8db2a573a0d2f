#include <bit>
#include <limits>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "base/kernel_names.hpp"
#include "base/layout/area.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/launch/checked_launch.hpp"
#include "runtime/submit/submission.hpp"
#include "runtime/tuning/tuner.hpp"
#include "runtime/tuning/tuning_table.hpp"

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

Status checkWholeGroups(const Range& range) {
  if (range.group == GroupShape{}) {
    return invalid("the kernel takes a Group, so its range needs a shape for it, such as range.grouped({{32, 8}})");
  }
  if (std::max(roundUp<std::int64_t>(range.x, range.group.x), roundUp<std::int64_t>(range.y, range.group.y)) >
      kMaxExtent) {
    return invalid("in whole groups of {}x{}, a side of the range {}x{} exceeds {}", range.group.x, range.group.y,
                   range.x, range.y, kMaxExtent);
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
  if (parameter.kind == ParameterKind::Value || parameter.kind == ParameterKind::Constant ||
      parameter.kind == ParameterKind::Frame) {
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

/// As the caller counts them, from 1.
std::size_t argumentNumberOf(const Kernel& kernel, std::size_t slot) {
  std::size_t number = 0;
  for (std::size_t first = 0; first <= slot; first += kernel.parameters[first].slots()) {
    ++number;
  }
  return number;
}

Status checkLaunch(const KernelCall& call, const Range& range, int device) {
  FERRY_TRY(checkRange(range));
  if (call.kernel.runsInPhases) {
    FERRY_TRY(checkWholeGroups(range));
  }
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    Status status = checkArgument(call, index, device);
    const Area& area = call.arguments[index].area;
    if (status.ok() && !hasNoItems(range) && isImage(area) && isEmpty(area.layout)) {
      status = invalid("the surface {} has no texels", nameOf(area.memory));
    }
    if (!status.ok()) {
      return named(fmt::format("argument {}", argumentNumberOf(call.kernel, index)), status);
    }
  }
  return Status::OK();
}

Range withGroup(const Kernel& kernel, const Range& range) {
  return range.group == GroupShape{} ? range.grouped(defaultGroup(kernel, range)) : range;
}

/// `outputs` is how it uses the memory that is not const.
void declareUses(Submission& submission, const KernelCall& call, UseMode outputs) {
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const UseMode mode = call.kernel.parameters[index].written ? outputs : UseMode::Reads;
    submission.operation().add(mode, call.arguments[index].area);
  }
}

Status launchKernel(Submission& submission, const KernelCall& call, const Range& range) {
  FERRY_TRY(checkLaunch(call, range, submission.device()));
  if (hasNoItems(range)) {
    return Status::OK();
  }
  declareUses(submission, call, UseMode::Writes);
  return submission.run([&](Encoder& encoder) { return enqueueChecked(encoder, call, range); });
}

Status tuneKernel(Submission& submission, const KernelCall& call, const Range& range, TuningResult* result) {
  FERRY_TRY(checkLaunch(call, range, submission.device()));
  FERRY_TRY(submission.checkLiveFor("tuning"));
  if (hasNoItems(range)) {
    return Status::OK();
  }
  declareUses(submission, call, UseMode::Reads);
  return submission.run([&](Encoder& encoder) {
    FERRY_TRY_ASSIGN(*result, tuneNow(encoder, call, withGroup(call.kernel, range)));
    return waitForStream(encoder);
  });
}

}  // namespace

Status enqueueChecked(Encoder& encoder, const KernelCall& call, const Range& range) {
  for (const Argument& argument : call.arguments) {
    FERRY_TRY(encoder.noteUse(argument.area.memory));
  }
  if (call.kernel.runsInWholeGroups()) {
    return encoder.launch(call, range);
  }
  return encoder.launch(call, range.grouped(bestGroup(encoder, call, withGroup(call.kernel, range))));
}

Status launch(const KernelCall& call, const Range& range, Stream stream) {
  return Submission::async("launch", stream)
      .about(nameIn(call.kernel.decoratedName))
      .perform(launchKernel, call, range);
}

PotentialValue<TuningResult> tune(const KernelCall& call, const Range& range, Stream stream) {
  TuningResult result{variantName(call.kernel), {}, {}};
  FERRY_TRY(Submission::async("tune", stream)
                .about(nameIn(call.kernel.decoratedName))
                .perform(tuneKernel, call, range, &result));
  return result;
}

}  // namespace ferry::inline FERRY_ABI::detail
