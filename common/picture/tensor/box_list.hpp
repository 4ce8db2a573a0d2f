#pragma once

#include <span>
#include <string_view>

#include <ferry/device_boxes.hpp>

#include "picture/tensor/box_list.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

/// DeviceBoxes as a kernel takes them.
struct CheckedBoxes {
  kernels::BoxList list;
  Area numbers;
  /// Empty if there is none.
  Area count;
};

/// What the operation that reads the boxes writes, and where it runs.
struct BoxTarget {
  /// For messages, such as "the tensor".
  std::string_view role;
  std::span<const Area> written;
  int device;
};

/// The capacity fits an int. Each box has `numbersOfBox` floats.
PotentialValue<CheckedBoxes> checkBoxes(const DeviceBoxes& boxes, const BoxTarget& target,
                                        std::size_t numbersOfBox = 4);

}  // namespace ferry::inline FERRY_ABI::detail
