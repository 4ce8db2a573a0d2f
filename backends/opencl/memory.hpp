#pragma once

#include "context.hpp"

namespace ferry::inline FERRY_ABI::backend {

/// Drivers find memory only at an object's first use. This makes them do it now, so that it is `allocate` that fails.
PotentialValue<Address> placeOnDevice(const Context& context, PotentialValue<Owned<cl_mem>> memory);

}  // namespace ferry::inline FERRY_ABI::backend
