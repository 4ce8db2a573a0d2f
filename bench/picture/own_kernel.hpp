#pragma once

#include <ferry/frame.hpp>

namespace ferry::bench {

Status applyGain(const Frame& dst, const ConstFrame& src, float gain, Stream stream);

}  // namespace ferry::bench
