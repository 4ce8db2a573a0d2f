#pragma once

#include <array>
#include <string>

#include <ferry/frame_spec.hpp>

// Every conversion of colour is an affine map from the source's three stored samples. Channel orders, depths, ranges
// and matrices all fold into its weights, so kernels know none of them.
namespace ferry::inline FERRY_ABI::detail {

/// The weights of three inputs, and then an offset.
using AffineRow = std::array<double, 4>;

/// The stored value that a component has at most, before any shift. 1 for floats.
double topLevel(const PixelFormatInfo& info);

/// The letters of a format's colour components, in the order in which kernels see them. Gray has one.
std::string componentsOf(const PixelFormatInfo& info);

/// From the source's stored samples to one of the destination's colour components, as a share of its `topLevel`.
AffineRow componentFrom(const FrameSpec& src, const FrameSpec& dst, char component);

/// One of the frame's components, alpha included, for that colour, as a share of its `topLevel`.
double shareOfColour(const FrameSpec& spec, char component, Rgba colour);

Status checkColour(Rgba colour);

}  // namespace ferry::inline FERRY_ABI::detail
