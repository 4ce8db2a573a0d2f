#pragma once

#include <span>
#include <vector>

#include <ferry/field.hpp>

#include "io/output_file.hpp"

// Each takes a vector for every pixel, row by row.
namespace tools {

/// Middlebury's format.
ferry::Status writeFlo(OutputFile& file, const ferry::FieldShape& shape, std::span<const ferry::FlowVector> vectors);

/// RGB in the colours of Baker et al. (2011): the hue is the direction, white is still, and full colour is `fullAt`
/// pixels. Faster pixels are darkened.
std::vector<std::byte> colourWheelOf(std::span<const ferry::FlowVector> vectors, float fullAt);

/// The same as a PNG.
ferry::Status writeColourWheel(OutputFile& file, const ferry::FieldShape& shape,
                               std::span<const ferry::FlowVector> vectors, float fullAt);

float longestOf(std::span<const ferry::FlowVector> vectors);

}  // namespace tools
