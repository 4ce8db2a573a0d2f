#pragma once

#include <optional>
#include <span>

#include <ferry/blend.hpp>

#include "picture.hpp"

// A reference for layers and rectangles, in doubles, written from the manual's definitions and not from Ferry's code.
namespace ferry::test {

/// A straight colour and its alpha at a pixel of the frame, or nothing where it does not lie.
using Cover = std::function<std::optional<Pixel>(long x, long y)>;

/// The picture and the mask stand for the layer's frames, and must outlive the result.
Cover coverOf(const Layer& layer, const Picture& picture, const Picture* mask, const FrameSpec& frame);
Cover coverOf(const StyledBox& rectangle);

/// Describes the first sample that is not the background's under those covers, rounded; or is empty.
/// One that lies under none must be exactly the background's.
std::string firstOverlayMismatch(const Picture& actual, const Picture& background, std::span<const Cover> covers,
                                 std::size_t rowStep = 1);

}  // namespace ferry::test
