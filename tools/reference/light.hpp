#pragma once

#include "picture.hpp"

// A reference for transfer functions, gamuts and tone mapping, in doubles, written from the standards.
namespace ferry::test {

struct LightChange {
  ColourTags to, from;
  ToneOptions tone{};
  /// Whether the result is linear floats, which keep any value.
  bool unboundedResult = false;
};

/// From red, green and blue signals to the result's. With an `error`, each of the result's channels has that share of
/// the pixel's brightest light, or of 0.01 nits, added before it is encoded.
Pixel relit(const Pixel& signals, const LightChange& change, const Pixel& error = {});

}  // namespace ferry::test
