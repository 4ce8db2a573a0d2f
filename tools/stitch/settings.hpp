#pragma once

#include <cstdint>

namespace tools {

enum class Blending : std::uint8_t { Feather, Multiband };

struct StitchSettings {
  Blending blending = Blending::Feather;
  bool evensExposure = false;
};

}  // namespace tools
