#pragma once

#include <cstdio>
#include <span>

#include <ferry/ferry.hpp>

// What opencv_peer.py passes to Ferry's side of the comparisons with OpenCV.

/// Packed RGB on the host.
struct PeerPicture {
  std::uint8_t* bytes;
  std::size_t width, height;

  ferry::PotentialValue<ferry::Frame> frame() const {
    return ferry::Frame::wrap({ferry::PixelFormat::RGB, width, height}, std::span(bytes, 3 * width * height));
  }
};

/// Prints a failure.
inline bool peerSucceeded(const ferry::Status& status) {
  if (!status.ok()) {
    std::puts(status.toString().c_str());
  }
  return status.ok();
}
