#pragma once

#include <string>

#include "io/encoder.hpp"
#include "io/ffmpeg/plumbing.hpp"

namespace tools {

/// One that writes what the name asks for into a file that is already open.
ferry::PotentialValue<const AVOutputFormat*> muxerFor(const std::string& path);

}  // namespace tools
