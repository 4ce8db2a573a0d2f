#pragma once

#include <ferry/ferry.hpp>

/// Writes the picture with darker corners to RGBA rows of the same size.
ferry::Status vignette(ferry::Buffer2D dst, const ferry::Surface& src, ferry::Stream stream);
