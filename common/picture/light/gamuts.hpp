#pragma once

#include <ferry/colour.hpp>

#include "base/matrix.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// From linear red, green and blue to the same colour in other primaries. Both are specified.
Matrix3 gamutMap(ColourPrimaries to, ColourPrimaries from);

}  // namespace ferry::inline FERRY_ABI::detail
