#pragma once

#include <span>
#include <string>

#include <ferry/pixel_format.hpp>

// What follows from a format's row of the table, component by component.
namespace ferry::inline FERRY_ABI::detail {

struct Component {
  /// As in PixelFormatInfo::planes.
  char letter;
  std::size_t plane;
  /// Sample `i` of a row is number `first + i * step` of the plane's cells; see frame_samples.kernel.h.
  int first, step;
  int lowBit, bits;
  Subsampling subsampling;
};

/// Those of colour in the order of memory, but packed 4:2:2 as Y, U, V; then alpha or padding. Bayer has only one.
std::span<const Component> componentsOf(const PixelFormatInfo& info);

/// For Bayer, every colour gives its one component.
const Component& componentFor(const PixelFormatInfo& info, char letter);

/// The letters of the colours in the order in which kernels see them. Gray has one, and Bayer three.
std::string colourOrderOf(const PixelFormatInfo& info);

inline bool holdsFloats(const PixelFormatInfo& info) {
  return info.sampleType == ChannelType::F16 || info.sampleType == ChannelType::F32;
}

/// The highest level of a component. 1 for floats.
double topLevelOf(const PixelFormatInfo& info, char letter);

/// The Bayer pattern that starts that many pixels to the right and down; with `transposes`, mirrored in its diagonal.
PixelFormat shiftedBayer(const PixelFormatInfo& info, std::size_t x, std::size_t y, bool transposes = false);

/// A plane is a whole number of these, across and down.
struct PlaneUnit {
  Subsampling pixels;
  std::size_t bytes;
};

PlaneUnit unitOf(const PixelFormatInfo& info, std::size_t plane);

}  // namespace ferry::inline FERRY_ABI::detail
