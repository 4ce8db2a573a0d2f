#pragma once

#include <ferry/filter.hpp>

// The steps of Gaussian and Laplacian pyramids: OpenCV's pyrDown and pyrUp, with the weights 1 4 6 4 1. They are
// filters as in <ferry/filter.hpp>. All frames of a call have one format, and sample i of the smaller lies on sample 2i
// of the larger.
namespace ferry::inline FERRY_ABI {

/// The next level of a pyramid: each side is halved, and rounded up.
constexpr FrameSpec halved(FrameSpec spec) {
  spec.width -= spec.width / 2;
  spec.height -= spec.height / 2;
  return spec;
}

/// The destination has the size of `halved(src.spec())`.
FERRY_API Status halveFrame(const Frame& dst, const ConstFrame& src, Stream stream, const FilterOptions& options = {});

/// The source has the size of `halved(dst.spec())`.
FERRY_API Status doubleFrame(const Frame& dst, const ConstFrame& src, Stream stream, const FilterOptions& options = {});

/// The frame less the doubled source, in place: a Gaussian level becomes a Laplacian one. The format is one of floats,
/// and its alpha is not straight.
FERRY_API Status subtractDoubled(const Frame& frame, const ConstFrame& src, Stream stream,
                                 const FilterOptions& options = {});

/// The way back.
FERRY_API Status addDoubled(const Frame& frame, const ConstFrame& src, Stream stream,
                            const FilterOptions& options = {});

}  // namespace ferry::inline FERRY_ABI
