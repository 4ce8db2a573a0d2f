#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <ferry/frame.hpp>

// Separable filters, in stream order, between frames of one size and format. Each channel is filtered on its own grid,
// and straight alpha weighs the colour. Whole numbers round and saturate, and floats keep any value.
namespace ferry::inline FERRY_ABI {

/// What lies past the edges.
enum class FilterEdges : std::uint8_t {
  /// The picture mirrored in its outer samples: OpenCV's default, BORDER_REFLECT_101.
  Mirror,
  /// The nearest sample: OpenCV's BORDER_REPLICATE.
  Clamp,
  /// For panoramas. It wraps across, and mirrors down.
  WrapX,
};

struct FilterOptions {
  FilterEdges edges = FilterEdges::Mirror;
  /// A Gray8 frame of the source's size, which weighs its pixels. Each result is a mean of what the mask lets through,
  /// so that nothing bleeds in from where it is zero; where nothing is in reach the result is black. Subsampled chroma
  /// follows the top left of its pixels.
  std::optional<ConstFrame> mask{};
};

inline constexpr std::size_t kMaxFilterTaps = 511;

/// An odd number of weights for each axis, the middle one on the sample. The first is to the left or above, as in
/// OpenCV's sepFilter2D. With a mask, none may be negative.
struct SeparableFilter {
  std::vector<float> across{1};
  std::vector<float> down{1};
};

/// The weights are read at the call. Subsampled chroma takes the same ones.
FERRY_API Status filterSeparable(const Frame& dst, const ConstFrame& src, const SeparableFilter& filter, Stream stream,
                                 const FilterOptions& options = {});

/// In pixels. Along an axis on which chroma is subsampled, it takes half of each.
struct Gaussian {
  float sigma = 1;
  /// How far it reaches on either side. Left out, three times `sigma`, rounded up.
  std::optional<std::size_t> radius{};
};

FERRY_API Status gaussianBlur(const Frame& dst, const ConstFrame& src, const Gaussian& gaussian, Stream stream,
                              const FilterOptions& options = {});

/// The mean of the square that reaches `radius` pixels from each. Subsampled chroma takes the same area.
FERRY_API Status boxBlur(const Frame& dst, const ConstFrame& src, std::size_t radius, Stream stream,
                         const FilterOptions& options = {});

}  // namespace ferry::inline FERRY_ABI
