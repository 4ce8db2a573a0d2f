#pragma once

#include <ferry/backend/image.hpp>
#include <ferry/kernel/vectors.hpp>

// The types that a kernel's parameters can have besides pointers and values, and the functions that every backend
// defines on them.
namespace ferry::inline FERRY_ABI::kernels {

/// A kernel's first parameter: where this call lies in the launch's range.
struct Item {
  int x, y, z;
};

/// A Buffer2D. Element (x, y) is `data[y * pitch + x]`: the pitch and the width count elements.
template <typename T>
struct PlaneOf {
  T* data;
  long pitch;
  int width;
  int height;
};

using Plane = PlaneOf<uchar>;
using ConstPlane = PlaneOf<const uchar>;

/// For Ferry's own kernels: several buffers to read, of which `bufferAt` picks one. Only the kernel itself can use it.
struct Buffers {
  const uchar* const* starts;
};

FERRY_DEVICE FERRY_INLINE const uchar* bufferAt(Buffers buffers, int index) { return buffers.starts[index]; }

/// For Ferry's own GPU kernels, as their last parameter: fast memory that the items of one group share.
struct GroupMemory {
  uint4* chunks;
};

// Only for such kernels, whose groups are one row of items. All of a group's items must reach the barrier.
FERRY_DEVICE void groupBarrier();
FERRY_DEVICE uint groupIndex();
FERRY_DEVICE uint indexInGroup();

// A kernel either reads or writes an image, and cannot keep one in a variable or a struct.
struct SurfaceIn : backend::Image {};
struct SurfaceOut : backend::Image {};
struct CubemapIn : backend::Image {};
struct CubemapOut : backend::Image {};

FERRY_DEVICE int surfaceWidth(const backend::Image& surface);
FERRY_DEVICE int surfaceHeight(const backend::Image& surface);
FERRY_DEVICE FERRY_INLINE int cubemapLength(const backend::Image& cubemap) { return surfaceWidth(cubemap); }

/// Coordinates outside are clamped. U8 and U16 read as 0 to 1. Missing channels read as 0, and a missing fourth as 1.
FERRY_DEVICE float4 readTexel(const SurfaceIn& surface, int x, int y);
FERRY_DEVICE float4 readFace(const CubemapIn& cubemap, int face, int x, int y);

/// Linear filtering, clamped at the edges, in the hardware where there is any. `sample` builds on it.
FERRY_DEVICE float4 filterTexels(const SurfaceIn& surface, float x, float y);

/// A write outside is dropped. U8 and U16 saturate and round to nearest.
FERRY_DEVICE void writeTexel(const SurfaceOut& surface, int x, int y, float4 value);
FERRY_DEVICE void writeFace(const CubemapOut& cubemap, int face, int x, int y, float4 value);

/// The stored bits of a run of texels, for Ferry's own copies and fills. The run lies inside the image, is one texel or
/// (with kMovesTexelRuns) 16 bytes long, and starts at a multiple of its length. A cubemap's rows are counted face
/// after face. Bits past the run's length are ignored, and read as anything.
struct TexelRun {
  int xBytes, y;
  int bytes;
  int texelBytes, channelBytes;
  /// For a cubemap, the one that `y` lies in.
  int face;
};

FERRY_DEVICE uint4 readBits(const SurfaceIn& surface, TexelRun run);
FERRY_DEVICE void writeBits(const SurfaceOut& surface, TexelRun run, uint4 bits);

}  // namespace ferry::inline FERRY_ABI::kernels
