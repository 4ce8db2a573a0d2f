// For the backends on which the portable kernel is the fastest.

#include "runtime/seam/native_kernels.hpp"

namespace ferry::inline FERRY_ABI::backend {

PotentialValue<bool> convertNatively(detail::Encoder& /*encoder*/, const detail::ConversionLaunch& /*launch*/) {
  return false;
}

}  // namespace ferry::inline FERRY_ABI::backend
