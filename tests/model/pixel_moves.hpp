#pragma once

#include <functional>

#include "support/test.hpp"

namespace ferry::test {

struct Place {
  std::size_t x = 0;
  std::size_t y = 0;
};

/// An operation between RGBA frames that makes each pixel a copy of one of the source's, which a model can follow.
struct PixelMove {
  FrameSpec to;
  FrameSpec from;
  std::function<Status(const Frame& dst, const ConstFrame& src, Stream)> run;
  std::function<Place(Place inDestination)> originOf;
};

/// A conversion, a turn, a resize, a warp or a filter, with sides of 1 to `longest`.
PixelMove randomPixelMove(Random& random, std::size_t longest);

}  // namespace ferry::test
