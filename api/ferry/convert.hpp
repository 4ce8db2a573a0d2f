#pragma once

#include <cstdint>

#include <ferry/frame.hpp>

namespace ferry::inline FERRY_ABI {

/// How chroma is brought up to more samples. Bilinear follows the source's siting. It always goes down by averaging.
enum class ChromaFilter : std::uint8_t { Nearest, Bilinear };

/// Converts between two frames of one size, from the source's format and tags to the destination's, in stream order.
/// Each sample is within 1 of the exact value, and the same on every backend.
///
/// On the stream's device that is one pass and allocates nothing. On a GPU, a frame that lies elsewhere, such as in
/// host memory, goes through pooled device memory.
FERRY_API Status convert(const Frame& dst, const ConstFrame& src, Stream stream,
                         ChromaFilter filter = ChromaFilter::Nearest);

}  // namespace ferry::inline FERRY_ABI
