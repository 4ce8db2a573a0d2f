#pragma once

#include <array>

#include <ferry/frame_spec.hpp>

// Every conversion of colour is an affine map from the source's three stored samples. Channel orders, depths, ranges
// and matrices all fold into its weights, so kernels know none of them.
namespace ferry::inline FERRY_ABI::detail {

/// The weights of three inputs, and then an offset.
using AffineRow = std::array<double, 4>;

/// Independent for a format without alpha, whatever its tag.
AlphaMode alphaModeOf(const FrameSpec& spec);

/// From the source's stored samples to one of the destination's colour components, as a share of its top level.
AffineRow componentFrom(const FrameSpec& src, const FrameSpec& dst, char component);

/// The stored sample of a colour component for black.
double valueOfBlack(const FrameSpec& spec, char component);

/// One of the frame's components, alpha and padding included, for that straight colour, as a share of its top level.
double shareOfColour(const FrameSpec& spec, char component, Rgba colour);

Status checkColour(Rgba colour);

}  // namespace ferry::inline FERRY_ABI::detail
