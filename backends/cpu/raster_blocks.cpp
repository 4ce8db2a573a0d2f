#include "raster_blocks.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

namespace ferry::inline FERRY_ABI::backend {
namespace {

using detail::Axis;
using detail::ByteOffset;

constexpr int kVectorBytes = 16;
constexpr int kCacheLineBytes = 64;
using Vector = std::uint8_t __attribute__((vector_size(kVectorBytes)));

Vector loadVector(const std::byte* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

void storeVector(std::byte* to, Vector vector) { std::memcpy(to, &vector, sizeof vector); }

/// Cells of the low or the high halves of two vectors, taken in turns.
template <int Cell, int Half, int... Bytes>
Vector zip(Vector a, Vector b, std::integer_sequence<int, Bytes...> /*all*/) {
  return __builtin_shufflevector(
      a, b, (Bytes / Cell % 2 * kVectorBytes + Half * kVectorBytes / 2 + Bytes / Cell / 2 * Cell + Bytes % Cell)...);
}

/// Riffles the cells of the vectors like a deck of cards, which rotates the bits of each cell's index by one. So
/// log2(R) riffles transpose R rows.
template <int Cell, int Rows, std::size_t Count>
[[gnu::always_inline]] inline void transposeRows(std::array<Vector, Count>& vectors) {
  if constexpr (Rows > 1) {
    constexpr std::make_integer_sequence<int, kVectorBytes> kBytes;
    const std::array<Vector, Count> before = vectors;
#pragma GCC unroll 8
    for (std::size_t pair = 0; pair < Count / 2; ++pair) {
      vectors[2 * pair] = zip<Cell, 0>(before[pair], before[pair + Count / 2], kBytes);
      vectors[2 * pair + 1] = zip<Cell, 1>(before[pair], before[pair + Count / 2], kBytes);
    }
    transposeRows<Cell, Rows / 2>(vectors);
  }
}

CellBlock partOf(CellBlock block, std::int64_t firstInner, std::int64_t inner, std::int64_t firstOuter,
                 std::int64_t outer) {
  block.dst += firstInner * block.inner.dstStride + firstOuter * block.outer.dstStride;
  block.src += firstInner * block.inner.srcStride + firstOuter * block.outer.srcStride;
  block.inner.size = inner;
  block.outer.size = outer;
  return block;
}

/// A Cell of 0 takes the size from the block.
template <int Cell>
void moveCells(const CellBlock& whole) {
  const auto [dst, src, cellBytes, first, second] = whole;
  // A short inner loop is mostly overhead.
  const bool swaps = first.size < 8 && second.size > first.size;
  const Axis inner = swaps ? second : first;
  const Axis outer = swaps ? first : second;
  for (std::int64_t row = 0; row < outer.size; ++row) {
    std::byte* const to = dst + row * outer.dstStride;
    const std::byte* const from = src + row * outer.srcStride;
#pragma GCC unroll 4
    for (std::int64_t cell = 0; cell < inner.size; ++cell) {
      std::memcpy(to + cell * inner.dstStride, from + cell * inner.srcStride,
                  static_cast<std::size_t>(Cell > 0 ? Cell : cellBytes));
    }
  }
}

/// Moves the cells that whole steps of `Inner` by `Outer` leave over.
template <int Cell, int Inner, int Outer>
void moveLeftovers(const CellBlock& block) {
  const std::int64_t inner = block.inner.size / Inner * Inner;
  const std::int64_t outer = block.outer.size / Outer * Outer;
  if (inner < block.inner.size) {
    moveCells<Cell>(partOf(block, inner, block.inner.size - inner, 0, outer));
  }
  if (outer < block.outer.size) {
    moveCells<Cell>(partOf(block, 0, block.inner.size, outer, block.outer.size - outer));
  }
}

/// Asks for a block's lines in order, since the processor cannot foresee a walk down columns.
void prefetchSource(const CellBlock& block) {
  for (std::int64_t row = 0; row < block.inner.size; ++row) {
    for (ByteOffset at = 0; at < block.outer.size * block.cellBytes; at += kCacheLineBytes) {
      __builtin_prefetch(block.src + row * block.inner.srcStride + at, 0, 2);
    }
  }
}

/// A square of one vector a side, transposed.
template <int Cell>
[[gnu::always_inline]] inline auto loadSquare(const std::byte* src, ByteOffset stride) {
  constexpr int kSide = kVectorBytes / Cell;
  std::array<Vector, std::size_t{kSide}> square;
#pragma GCC unroll 16
  for (int row = 0; row < kSide; ++row) {
    square[static_cast<std::size_t>(row)] = loadVector(src + row * stride);
  }
  transposeRows<Cell, kSide>(square);
  return square;
}

template <int Cell>
void transposeSquares(const CellBlock& whole) {
  constexpr int kSide = kVectorBytes / Cell;
  const auto [dst, src, cellBytes, inner, outer] = whole;
  prefetchSource(whole);
  for (std::int64_t y = 0; y + kSide <= outer.size; y += kSide) {
    for (std::int64_t x = 0; x + kSide <= inner.size; x += kSide) {
      const auto square = loadSquare<Cell>(src + x * inner.srcStride + y * Cell, inner.srcStride);
#pragma GCC unroll 16
      for (int row = 0; row < kSide; ++row) {
        storeVector(dst + (y + row) * outer.dstStride + x * Cell, square[static_cast<std::size_t>(row)]);
      }
    }
  }
  moveLeftovers<Cell, kSide, kSide>(whole);
}

#ifdef __SSE2__
/// Writes whole cache lines past the cache, which saves reading each of them first.
template <int Cell>
void streamSquares(const CellBlock& whole) {
  constexpr int kSide = kVectorBytes / Cell;
  constexpr int kLineCells = kCacheLineBytes / Cell;
  const auto [dst, src, cellBytes, inner, outer] = whole;
  if (reinterpret_cast<std::uintptr_t>(dst) % kCacheLineBytes != 0) {
    transposeSquares<Cell>(whole);
    return;
  }
  prefetchSource(whole);
  for (std::int64_t y = 0; y + kSide <= outer.size; y += kSide) {
    for (std::int64_t x = 0; x + kLineCells <= inner.size; x += kLineCells) {
      std::array<std::array<Vector, std::size_t{kSide}>, kCacheLineBytes / kVectorBytes> squares;
      const std::byte* from = src + x * inner.srcStride + y * Cell;
#pragma GCC unroll 4
      for (auto& square : squares) {
        square = loadSquare<Cell>(from, inner.srcStride);
        from += kSide * inner.srcStride;
      }
#pragma GCC unroll 16
      for (int row = 0; row < kSide; ++row) {
        auto* line = reinterpret_cast<__m128i*>(dst + (y + row) * outer.dstStride + x * Cell);
#pragma GCC unroll 4
        for (const auto& square : squares) {
          _mm_stream_si128(line++, std::bit_cast<__m128i>(square[static_cast<std::size_t>(row)]));
        }
      }
    }
  }
  _mm_sfence();
  moveLeftovers<Cell, kLineCells, kSide>(whole);
}
#endif

/// From a row for each channel to pixels.
template <int Cell, int Channels>
void interleave(const CellBlock& whole) {
  constexpr int kPixels = kVectorBytes / Cell;
  const auto [dst, src, cellBytes, inner, outer] = whole;
  for (std::int64_t x = 0; x + kPixels <= outer.size; x += kPixels) {
    std::array<Vector, std::size_t{Channels}> vectors;
#pragma GCC unroll 8
    for (int channel = 0; channel < Channels; ++channel) {
      vectors[static_cast<std::size_t>(channel)] = loadVector(src + channel * inner.srcStride + x * Cell);
    }
    transposeRows<Cell, Channels>(vectors);
    std::memcpy(dst + x * Cell * Channels, vectors.data(), sizeof vectors);
  }
  moveLeftovers<Cell, 1, kPixels>(whole);
}

/// From pixels to a row for each channel. A riffle doubles a cell's index modulo the number of cells less one, for any
/// even number of vectors, so log2(pixels) of them take pixel p of channel c to c * pixels + p.
template <int Cell, int Channels>
void deinterleave(const CellBlock& whole) {
  constexpr int kVectorsPerChannel = 1 + Channels % 2;
  constexpr int kPixels = kVectorsPerChannel * kVectorBytes / Cell;
  const auto [dst, src, cellBytes, inner, outer] = whole;
  for (std::int64_t x = 0; x + kPixels <= inner.size; x += kPixels) {
    std::array<Vector, std::size_t{Channels} * kVectorsPerChannel> vectors;
    std::memcpy(vectors.data(), src + x * Cell * Channels, sizeof vectors);
    transposeRows<Cell, kPixels>(vectors);
#pragma GCC unroll 8
    for (int index = 0; index < Channels * kVectorsPerChannel; ++index) {
      storeVector(
          dst + index / kVectorsPerChannel * outer.dstStride + x * Cell + index % kVectorsPerChannel * kVectorBytes,
          vectors[static_cast<std::size_t>(index)]);
    }
  }
  moveLeftovers<Cell, kPixels, 1>(whole);
}

template <int Cell>
BlockMover vectorMover(const Axis& inner, const Axis& outer) {
  if (outer.dstStride == inner.size * Cell && (inner.size == 2 || inner.size == 4 || inner.size == 8)) {
    constexpr std::array kMovers{interleave<Cell, 2>, interleave<Cell, 4>, interleave<Cell, 8>};
    return kMovers[static_cast<std::size_t>(inner.size / 4)];
  }
  if (inner.srcStride == outer.size * Cell && outer.size <= 5) {
    constexpr std::array kMovers{deinterleave<Cell, 2>, deinterleave<Cell, 3>, deinterleave<Cell, 4>,
                                 deinterleave<Cell, 5>};
    return kMovers[static_cast<std::size_t>(outer.size - 2)];
  }
  return transposeSquares<Cell>;
}

}  // namespace

BlockMover cellMover(ByteOffset cellBytes) {
  constexpr auto kMovers = []<int... Cells>(std::integer_sequence<int, Cells...>) {
    return std::array{moveCells<Cells>...};
  }(std::make_integer_sequence<int, kVectorBytes + 1>());
  return kMovers[static_cast<std::size_t>(cellBytes <= kVectorBytes ? cellBytes : 0)];
}

BlockMover crossingMover(ByteOffset cellBytes, const Axis& inner, const Axis& outer) {
  switch (cellBytes) {
    case 1:
      return vectorMover<1>(inner, outer);
    case 2:
      return vectorMover<2>(inner, outer);
    case 4:
      return vectorMover<4>(inner, outer);
    case 8:
      return vectorMover<8>(inner, outer);
    default:
      return cellMover(cellBytes);
  }
}

BlockMover streamingMover([[maybe_unused]] ByteOffset cellBytes, [[maybe_unused]] const Axis& inner,
                          [[maybe_unused]] const Axis& outer) {
#ifdef __SSE2__
  constexpr std::array kMovers{streamSquares<1>, streamSquares<2>, streamSquares<4>, streamSquares<8>};
  const auto cell = static_cast<std::size_t>(cellBytes);
  if (std::has_single_bit(cell) && cell <= 8 && inner.size >= kCacheLineBytes && outer.size >= kCacheLineBytes &&
      outer.dstStride % kCacheLineBytes == 0) {
    return kMovers[static_cast<std::size_t>(std::countr_zero(cell))];
  }
#endif
  return nullptr;
}

}  // namespace ferry::inline FERRY_ABI::backend
