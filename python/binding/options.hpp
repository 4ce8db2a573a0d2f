#pragma once

#include "call.hpp"

// Arguments that several operations share.
namespace ferry::python {

ToneOptions toneIn(const Arguments& arguments);
ResizeOptions resizeOptionsIn(const Arguments& arguments);

/// An array of (rows, columns, 2) float32.
Array pairsIn(const Argument& argument);

/// Rows of at least that many numbers, as float32. A list, or a host array of another type, is converted.
Array numberRowsIn(const Argument& argument, std::size_t leastColumns);

/// An integer on the device, or a plain one. Nothing for None.
std::optional<Buffer<const std::int32_t>> countIn(Call& call, const Argument& argument);

/// From `boxes`, `box_format`, `count` and `mapping`.
DeviceBoxes deviceBoxesIn(Call& call, const Arguments& arguments);

}  // namespace ferry::python
