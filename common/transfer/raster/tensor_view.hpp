#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <ferry/tensor_view.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// Counted from the outermost.
PotentialValue<std::size_t> resolveAxis(AxisIndex axis, std::size_t rank);

/// Strides that overflow stay at the greatest number, which fits no buffer.
Strides packedStrides(const Extents& shape);

/// As "{2, 3, 4}".
std::string inBraces(const Extents& extents);

}  // namespace ferry::inline FERRY_ABI::detail
