#pragma once

#include <string>

#include <ferry/pixel_format.hpp>

namespace tools {

/// The format that the output's name asks for, or else the one that it can hold and is most like the input's.
ferry::PixelFormat defaultFormatFor(const std::string& output, ferry::PixelFormat input);

}  // namespace tools
