#pragma once

#include <ferry/detail/abi.hpp>

namespace ferry::backend {

/// The host compiler only checks the types of kernels. An image's Address holds its cl_mem.
struct Image {};

}  // namespace ferry::backend
