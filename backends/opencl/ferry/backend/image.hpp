#pragma once

#include <ferry/detail/abi.hpp>

namespace ferry::backend {

/// The host compiler only checks the types of kernels. An image's Address holds its cl_mem.
struct Image {};

/// Whether a kernel can move 16 bytes of an image at once; see TexelRun.
inline constexpr bool kMovesTexelRuns = false;

}  // namespace ferry::backend
