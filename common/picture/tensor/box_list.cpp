#include "picture/tensor/box_list.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

static_assert(kernels::BoxCornerAndSize == int(BoxNumbers::CornerAndSize) &&
              kernels::BoxCentreAndSize == int(BoxNumbers::CentreAndSize));

/// The buffer's first elements, which are floats or ints.
PotentialValue<Area> checkBoxBuffer(const MemoryRef& memory, std::string_view role, std::size_t elements,
                                    const BoxTarget& target) {
  FERRY_TRY(checkLive(memory, role));
  if (elements > memory.bytes / sizeof(float)) {
    return invalid("{} {} has {} elements, and needs {}", role, nameOf(memory), memory.bytes / sizeof(float), elements);
  }
  if (memory.device != target.device) {
    return invalid("{} {} is on device {}, and {} is written on device {}", role, nameOf(memory), memory.device,
                   target.role, target.device);
  }
  const Area used = asRow(subRange(memory, 0, elements, {sizeof(float)}));
  for (const Area& written : target.written) {
    if (shareBytes(used, written)) {
      return invalid("{} and {} {} overlap", role, target.role, nameOf(written.memory));
    }
  }
  return used;
}

}  // namespace

PotentialValue<CheckedBoxes> checkBoxes(const DeviceBoxes& boxes, const BoxTarget& target, std::size_t numbersOfBox) {
  const std::optional<std::size_t> span = checkedProduct(boxes.capacity, boxes.stride);
  if (boxes.stride < numbersOfBox || !span) {
    return invalid("the boxes' stride is {}, and must be at least {} and fit their buffer", boxes.stride, numbersOfBox);
  }
  if (boxes.meaning > BoxNumbers::CentreAndSize) {
    return invalid("{} is no BoxNumbers", static_cast<int>(boxes.meaning));
  }
  const auto [origin, scale] = boxes.mapping;
  if (const bool usable = std::isfinite(origin.x + origin.y + scale.x + scale.y) && scale.x > 0 && scale.y > 0;
      !usable) {
    return invalid("the mapping's origin ({}, {}) and scale ({}, {}) must be finite, and its scale positive", origin.x,
                   origin.y, scale.x, scale.y);
  }
  CheckedBoxes checked{};
  checked.list = {.origin = {origin.x, origin.y},
                  .scale = {scale.x, scale.y},
                  .stride = static_cast<long>(boxes.stride),
                  .meaning = static_cast<int>(boxes.meaning),
                  .hasCount = int{boxes.count.has_value()},
                  .capacity = static_cast<int>(boxes.capacity),
                  .unused = 0};
  const std::size_t numbers = *span == 0 ? 0 : *span - boxes.stride + numbersOfBox;
  FERRY_TRY_ASSIGN(checked.numbers, checkBoxBuffer(Access::ref(boxes.numbers), "the boxes' buffer", numbers, target));
  if (boxes.count) {
    FERRY_TRY_ASSIGN(checked.count, checkBoxBuffer(Access::ref(*boxes.count), "the count's buffer", 1, target));
  }
  return checked;
}

}  // namespace ferry::inline FERRY_ABI::detail
