#pragma once

#include <string_view>
#include <vector>

#include <ferry/blend.hpp>

// Captions. Ferry draws only rectangles, so each dot of a letter is one.
namespace tools {

inline constexpr float kLetterAdvancePixels = 12;
inline constexpr float kLetterHeightPixels = 14;

/// Appends the dots of a line that starts at `corner`. Letters become capitals, and what has no glyph a space.
void letter(std::vector<ferry::StyledBox>& dots, std::string_view text, ferry::PointF corner, ferry::Rgba colour);

}  // namespace tools
