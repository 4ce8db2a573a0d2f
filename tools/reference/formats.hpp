#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <ferry/frame_spec.hpp>

// Where each format keeps its samples, written from the formats' definitions and not from Ferry's table. Components are
// Y, U, V, or R, G, B; and then alpha. Gray and Bayer have only the first.
namespace ferry::test {

bool isYuv(PixelFormat format);
bool isGray(PixelFormat format);
bool isBayer(PixelFormat format);
bool isFloat(PixelFormat format);
std::size_t componentCount(PixelFormat format);
Subsampling chromaOf(PixelFormat format);
Subsampling subsamplingOf(PixelFormat format, std::size_t component);
/// 16 or 32 for floats.
int bitsOf(PixelFormat format, std::size_t component);
/// Such as "RGGB".
std::string_view patternOf(PixelFormat bayer);

/// Of a frame with its planes packed.
std::size_t sizeOf(const FrameSpec& spec);
/// The lowest bit of a sample, counted from the start of such a frame. Chroma has its own coordinates.
std::size_t firstBitOf(const FrameSpec& spec, std::size_t component, std::size_t x, std::size_t y);

/// All that can be written.
std::vector<PixelFormat> outputFormats();

}  // namespace ferry::test
