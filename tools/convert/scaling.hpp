#pragma once

#include <optional>

#include <ferry/resize.hpp>

#include "command_line.hpp"

namespace tools {

struct Scaling {
  std::size_t width, height;
  ferry::ResizeOptions options;
};

/// What --resize, --crop, --fit and --filter ask for, if anything.
ferry::PotentialValue<std::optional<Scaling>> scalingFor(const ConvertOptions& options);

}  // namespace tools
