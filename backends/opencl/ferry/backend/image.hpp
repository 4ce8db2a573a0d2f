#pragma once

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::backend {

/// The host compiler only checks the types of kernels. An image's Address holds its cl_mem.
struct Image {};

/// Whether a kernel can move 16 bytes of an image at once; see TexelRun.
inline constexpr bool kMovesTexelRuns = false;

/// Whether a kernel's items are steps of a loop on the host, so that a wide item vectorises best.
inline constexpr bool kRunsOnHost = false;

}  // namespace ferry::inline FERRY_ABI::backend

/// The most pixels in a row that one item of Ferry's own kernels takes. Kernels size their arrays by it.
// NOLINTNEXTLINE(modernize-macro-to-enum): OpenCL's kernels see only macros from here.
#define FERRY_DETAIL_WIDEST_BLOCK 8

/// For Ferry's own kernels: a call that a processor compiles as a function of its own.
#define FERRY_DETAIL_APART(...) __VA_ARGS__
