#pragma once

#include "picture/light/light.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

struct Nits {
  double value;
};

inline constexpr Nits kTopOfPq{10000};

/// BT.2390's curve from a source's peak to a display's, with both blacks at zero, for light that is 1 at `unit`. It
/// changes nothing unless the source's peak is the higher.
kernels::ToneCurve toneCurveOf(Nits source, Nits display, Nits unit);

}  // namespace ferry::inline FERRY_ABI::detail
