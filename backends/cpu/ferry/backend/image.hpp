#pragma once

#include <ferry/backend/instruction_sets.hpp>
#include <ferry/texel_format.hpp>

namespace ferry::inline FERRY_ABI::backend {

/// Packed rows, face after face. An image's Address points to one, and kernels get a copy.
struct Image {
  unsigned char* texels;
  int width;
  int height;
  TexelFormat format;
  bool ownsTexels;
};

/// Whether a kernel can move 16 bytes of an image at once; see TexelRun.
inline constexpr bool kMovesTexelRuns = true;

/// Whether a kernel's items are steps of a loop on the host, so that a wide item vectorises best.
inline constexpr bool kRunsOnHost = true;

}  // namespace ferry::inline FERRY_ABI::backend

/// The most pixels in a row that one item of Ferry's own kernels takes. Kernels size their arrays by it.
// NOLINTNEXTLINE(modernize-macro-to-enum): OpenCL's kernels see only macros from here.
#define FERRY_DETAIL_WIDEST_BLOCK 384

/// For Ferry's own kernels: a call that is compiled as a function of its own. One huge function takes minutes.
#define FERRY_DETAIL_APART(...) ::ferry::backend::runAtBest([&]() __attribute__((always_inline)) { __VA_ARGS__; })
