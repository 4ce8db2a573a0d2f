#pragma once

#include <string>
#include <string_view>

#include <ferry/field.hpp>

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

std::size_t bytesOf(CellKind kind);
/// The public type's name.
std::string_view nameOf(CellKind kind);
inline bool isVector(CellKind kind) { return kind == CellKind::Vector || kind == CellKind::RawVector; }
inline bool isDisparity(CellKind kind) { return kind == CellKind::Disparity || kind == CellKind::RawDisparity; }

/// For messages, such as "1920x1080 on a grid of 4".
std::string sizeAndGrid(const FieldShape& shape);

/// That it is live and on the device. `role` is how messages refer to it, such as "the destination".
Status checkField(const FieldRef& field, std::string_view role, int device);
/// Also that it holds vectors or disparities for a picture of that size.
Status checkMotion(const FieldRef& field, std::string_view role, int device, std::size_t width, std::size_t height);

/// A field over part of a picture.
struct PlacedField {
  FieldRef field{};
  /// Of its top left corner, in pixels.
  std::size_t x = 0;
  std::size_t y = 0;
  /// Pixels for each unit of its cells.
  float scale = 1;
};

/// Writes the destination's cells that touch the rectangle of the picture, which is not empty and lies in both fields.
Status enqueueRegrid(Encoder& encoder, const PlacedField& dst, const PlacedField& src, const Rect& pixels);

}  // namespace ferry::inline FERRY_ABI::detail
