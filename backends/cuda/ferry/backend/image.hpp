#pragma once

#include <ferry/texel_format.hpp>

namespace ferry::inline FERRY_ABI::backend {

/// A CUDA array with its surface and texture objects. An image's Address points to one, and kernels get a copy.
struct Image {
  void* array;
  unsigned long long surface;
  unsigned long long nearestTexture;
  unsigned long long linearTexture;
  int width;
  int height;
  TexelFormat format;
  bool cubemap;
  bool ownsArray;
  /// Of an import: the mipmapped array, whose only level is `array`.
  void* levels;
};

/// Whether a kernel can move 16 bytes of an image at once; see TexelRun.
inline constexpr bool kMovesTexelRuns = true;

/// Whether a kernel's items are steps of a loop on the host, so that a wide item vectorises best.
inline constexpr bool kRunsOnHost = false;

}  // namespace ferry::inline FERRY_ABI::backend

/// The most pixels in a row that one item of Ferry's own kernels takes. Kernels size their arrays by it.
// NOLINTNEXTLINE(modernize-macro-to-enum): OpenCL's kernels see only macros from here.
#define FERRY_DETAIL_WIDEST_BLOCK 8

/// For Ferry's own kernels: a call that a processor compiles as a function of its own.
#define FERRY_DETAIL_APART(...) __VA_ARGS__
