#pragma once

#include <array>

#include "array.hpp"

namespace ferry::python {

/// The base of ferry.Frame. Unlike a Frame's, its planes may have any strides.
struct Picture {
  FrameSpec spec{};
  /// Each is rows, texels and samples.
  std::array<Array, kMaxPlanes> planes{};

  std::size_t planeCount() const { return describe(spec.format).planeCount(); }
};

/// Refuses a spec that no frame can have.
FrameSpec checked(const FrameSpec& spec);

/// The planes lie one after the other from the array's first element on, as in a raw video file.
Picture packedPicture(const FrameSpec& spec, const Array& bytes);

/// An array of height, width and channels. Its format is `likely` if it can be that, and else gray, RGB or RGBA.
Picture pictureOfArray(const Array& array, const char* name, std::optional<PixelFormat> likely = {});

enum class Access : std::uint8_t { Read, Write, Update };

struct GivenPicture {
  Picture picture;
  /// A bare array says nothing of its format or its tags.
  bool isBareArray = false;
};

/// A Frame, an array, a Pillow image or a PyAV frame.
GivenPicture importPicture(const Argument& argument, Access access, std::optional<PixelFormat> likely = {});
void read(const Argument& argument, Picture& target);

/// Whether its rows are packed and go down, so that it can be a Buffer2D or a Host2D.
bool isRows(const Array& plane);

/// The same picture in a format in which its planes are rows: RGB whose channels are reversed, or are planes.
std::optional<Picture> inFormatOfItsLayout(const Picture& picture);

}  // namespace ferry::python
