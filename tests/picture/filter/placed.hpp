#pragma once

#include "support/frames.hpp"

namespace ferry::test {

/// Of any weights, with scattered zeros, and all zeros in its left third.
inline Picture randomMaskFor(const FrameSpec& spec, Random& random) {
  return pictureOf(
      {PixelFormat::Gray8, spec.width, spec.height}, [&](std::size_t /*component*/, std::size_t x, std::size_t /*y*/) {
        return x < spec.width / 3 || random.between(0, 3) == 0 ? 0 : static_cast<double>(random.between(1, 255));
      });
}

/// The picture in any storage, at any alignment, and either way up.
class PlacedPicture : public PlacedFrame {
 public:
  PlacedPicture(const Picture& picture, Random places)
      : PlacedFrame(picture.spec, kStorages, places),
        shown_(places.between(0, 2) == 0 && picture.spec.height % 2 == 0 && !isBayer(picture.spec.format)
                   ? frame().flipped()
                   : frame()) {
    REQUIRE_OK(memcpyBlocking(shown_, upload(picture)));
  }

  const Frame& shown() const { return shown_; }

 private:
  Frame shown_;
};

}  // namespace ferry::test
