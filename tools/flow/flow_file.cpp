#include "flow/flow_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "io/png.hpp"

namespace tools {
namespace {

using Colour = std::array<float, 3>;

/// `turn` goes from 0 to 1, clockwise from the right.
Colour hueAt(float turn) {
  struct Stop {
    float place;
    Colour colour;
  };
  // The wheel has 55 steps, and most where the eye tells most hues apart.
  constexpr std::array<Stop, 7> kStops{{{0, {1, 0, 0}},
                                        {15, {1, 1, 0}},
                                        {21, {0, 1, 0}},
                                        {25, {0, 1, 1}},
                                        {36, {0, 0, 1}},
                                        {49, {1, 0, 1}},
                                        {55, {1, 0, 0}}}};
  const float place = turn * 54;
  const auto* const after = std::ranges::upper_bound(kStops, place, {}, &Stop::place);
  const Stop& before = *(after - 1);
  Colour hue{};
  std::ranges::transform(before.colour, after->colour, hue.begin(), [&](float from, float to) {
    return std::lerp(from, to, (place - before.place) / (after->place - before.place));
  });
  return hue;
}

}  // namespace

ferry::Status writeFlo(OutputFile& file, const ferry::FieldShape& shape, std::span<const ferry::FlowVector> vectors) {
  constexpr std::uint32_t kPieh = 0x48454950;
  const std::array header{kPieh, static_cast<std::uint32_t>(shape.width), static_cast<std::uint32_t>(shape.height)};
  FERRY_TRY(file.write(std::as_bytes(std::span(header))));
  return file.write(std::as_bytes(vectors));
}

std::vector<std::byte> colourWheelOf(std::span<const ferry::FlowVector> vectors, float fullAt) {
  std::vector<std::byte> pixels;
  pixels.reserve(3 * vectors.size());
  for (const auto [x, y] : vectors) {
    const float strength = fullAt > 0 ? std::hypot(x, y) / fullAt : 0;
    const float turn = std::atan2(y, x) / (2 * std::numbers::pi_v<float>);
    for (const float hue : hueAt(turn < 0 ? turn + 1 : turn)) {
      const float level = strength <= 1 ? std::lerp(1.0F, hue, strength) : 0.75F * hue;
      pixels.push_back(static_cast<std::byte>(std::lround(255 * level)));
    }
  }
  return pixels;
}

ferry::Status writeColourWheel(OutputFile& file, const ferry::FieldShape& shape,
                               std::span<const ferry::FlowVector> vectors, float fullAt) {
  return writePng(file, {ferry::PixelFormat::RGB, shape.width, shape.height}, colourWheelOf(vectors, fullAt));
}

float longestOf(std::span<const ferry::FlowVector> vectors) {
  float longest = 0;
  for (const auto [x, y] : vectors) {
    longest = std::max(longest, std::hypot(x, y));
  }
  return longest;
}

}  // namespace tools
