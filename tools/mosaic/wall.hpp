#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <ferry/ferry.hpp>

#include "io/y4m.hpp"

namespace tools {

/// Tiles the frames of several cameras into one large frame on the device.
class Wall {
 public:
  static ferry::PotentialValue<Wall> create(const Y4mHeader& camera, std::size_t cameras, std::size_t columns);

  const Y4mHeader& header() const { return wall_; }

  std::span<std::byte> input(std::size_t slot, std::size_t camera) const;
  std::span<const std::byte> output(std::size_t slot) const { return slots_[slot].hostWall->span(); }
  ferry::FrameRing& ring() { return ring_; }

 private:
  struct Slot {
    ferry::UniqueHostBuffer<std::byte> hostCameras;
    ferry::UniqueBuffer<std::byte> cameras;
    ferry::UniqueBuffer<std::byte> wall;
    ferry::UniqueHostBuffer<std::byte> hostWall;
  };

  ferry::Status prepare(Slot& slot) const;
  ferry::Status paintBlack(const Slot& slot) const;
  ferry::Status place(const Slot& slot, ferry::Stream stream) const;

  Y4mHeader camera_;
  Y4mHeader wall_;
  std::size_t cameras_ = 0;
  std::size_t columns_ = 0;
  std::array<Slot, 3> slots_;
  ferry::FrameRing ring_;
};

}  // namespace tools
