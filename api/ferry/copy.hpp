#pragma once

#include <cstddef>

#include <ferry/operand.hpp>
#include <ferry/stream.hpp>

// Copies between any two kinds of memory. They move bytes and convert nothing.
//
// With the size left out, a side that has rows (a Buffer2D, Host2D, Surface or a view of one) sets it, and linear
// memory on the other side holds those rows packed. Two sides with rows must agree. Failing that, a bare host pointer
// takes the other side's size; otherwise the source's size is copied. A size that is given must be a whole number of
// rows where there are rows.
//
// Everything is checked before anything is queued. The two sides must not share a byte.
namespace ferry::inline FERRY_ABI {

/// Copies in stream order. Host memory must stay valid until the stream has passed the copy. With ordinary host memory
/// the call may wait for the stream; with a HostBuffer it does not.
FERRY_API Status memcpyAsync(Destination dst, LastingSource src, Stream stream);
FERRY_API Status memcpyAsync(Destination dst, LastingSource src, std::size_t bytes, Stream stream);

/// Copies after all earlier work on the device, and has finished on return.
FERRY_API Status memcpyBlocking(Destination dst, Source src);
FERRY_API Status memcpyBlocking(Destination dst, Source src, std::size_t bytes);

/// Copies after all earlier work on the stream, and has finished on return.
FERRY_API Status memcpyBlocking(Destination dst, Source src, Stream stream);
FERRY_API Status memcpyBlocking(Destination dst, Source src, std::size_t bytes, Stream stream);

/// Copies a rectangle between two linear memories of one element size. Every number counts elements.
/// New code reads better with `pitched` and `view`.
FERRY_API Status memcpy2DAsync(Destination dst, LastingSource src, std::size_t srcX, std::size_t srcY, std::size_t dstX,
                               std::size_t dstY, std::size_t width, std::size_t height, std::size_t srcPitch,
                               std::size_t dstPitch, Stream stream);

/// Copies six faces into a cubemap whose length is `faceDim`. To copy one face, use `CubemapSurface::face`.
FERRY_API Status memcpyCubemapAsync(CubemapSurface& dst, LastingSource xp, LastingSource xn, LastingSource yp,
                                    LastingSource yn, LastingSource zp, LastingSource zn, std::size_t faceDim,
                                    Stream stream);
FERRY_API Status memcpyCubemapBlocking(CubemapSurface& dst, Source xp, Source xn, Source yp, Source yn, Source zp,
                                       Source zn, std::size_t faceDim);

/// Copies the six faces out of a cubemap whose length is `faceDim`.
FERRY_API Status memcpyCubemapAsync(Destination xp, Destination xn, Destination yp, Destination yn, Destination zp,
                                    Destination zn, const CubemapSurface& src, std::size_t faceDim, Stream stream);
FERRY_API Status memcpyCubemapBlocking(Destination xp, Destination xn, Destination yp, Destination yn, Destination zp,
                                       Destination zn, const CubemapSurface& src, std::size_t faceDim);

}  // namespace ferry::inline FERRY_ABI
