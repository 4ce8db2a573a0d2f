#pragma once

#include <optional>

#include <ferry/frame_spec.hpp>

#include "picture/convert/chroma.kernel.h"

// ChromaFilter::Bilinear: where each siting puts its samples, and the triangle between those places.
namespace ferry::inline FERRY_ABI::detail {

/// The rows that one pass of a conversion covers.
enum class RowSet : std::uint8_t { All, TopField, BottomField };

/// Each is there only if the conversion needs it.
struct ChromaWeights {
  /// For the axes along which the source is subsampled and the destination is not.
  std::optional<kernels::InterpolationWeights> interpolation;
  /// For those along which the destination is.
  std::optional<kernels::DecimationWeights> decimation;
};

ChromaWeights chromaWeights(const FrameSpec& src, const FrameSpec& dst, RowSet rows);

}  // namespace ferry::inline FERRY_ABI::detail
