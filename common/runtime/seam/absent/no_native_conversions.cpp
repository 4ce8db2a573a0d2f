// For the backends on which the portable kernel is the fastest.

#include "runtime/seam/native_kernels.hpp"

namespace ferry::inline FERRY_ABI::backend {

PotentialValue<std::size_t> convertNatively(detail::Encoder& /*encoder*/, const detail::ConversionPlan& /*plan*/) {
  return std::size_t{0};
}

}  // namespace ferry::inline FERRY_ABI::backend
