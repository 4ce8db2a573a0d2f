#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include <ferry/frame_spec.hpp>

#include "io/input_file.hpp"
#include "io/output_file.hpp"

// Samples pass as they are stored: gamma and colour profiles are neither applied nor written.
namespace tools {

inline constexpr std::array kPngFormats{ferry::PixelFormat::Gray8, ferry::PixelFormat::Gray16, ferry::PixelFormat::RGB,
                                        ferry::PixelFormat::RGBA, ferry::PixelFormat::RGBA64};

struct Png {
  /// In the first of kPngFormats that loses nothing.
  ferry::FrameSpec spec;
  std::vector<std::byte> pixels;
};

ferry::PotentialValue<Png> readPng(InputFile& file);
ferry::Status writePng(OutputFile& file, const ferry::FrameSpec& spec, std::span<const std::byte> pixels);

}  // namespace tools
