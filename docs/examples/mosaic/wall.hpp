#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <ferry/ferry.hpp>

#include "io/y4m.hpp"

namespace examples {

/// Tiles the frames of several cameras into one large frame on the device.
///
/// Uploads, placement and downloads each have a stream, and each frame in flight has a slot, so while one frame is
/// placed the next is uploaded and the one before it downloaded.
class Wall {
 public:
  static constexpr std::size_t kFramesInFlight = 3;

  static ferry::PotentialValue<Wall> create(const Y4mHeader& camera, std::size_t cameras, std::size_t columns);

  const Y4mHeader& header() const { return wall_; }

  /// Where to put a camera's picture for a frame. The frame kFramesInFlight before it must have been collected.
  std::span<std::byte> input(std::size_t frame, std::size_t camera);
  /// Queues all of a frame's work, without waiting.
  ferry::Status submit(std::size_t frame);
  /// Waits for the finished frame.
  ferry::PotentialValue<std::span<const std::byte>> collect(std::size_t frame);

 private:
  struct Slot {
    ferry::UniqueHostBuffer<std::byte> hostCameras;
    ferry::UniqueBuffer<std::byte> cameras;
    ferry::UniqueBuffer<std::byte> wall;
    ferry::UniqueHostBuffer<std::byte> hostWall;
    ferry::Event downloaded;
  };

  ferry::Status prepare(Slot& slot);
  ferry::Status paintBlack(const Slot& slot);
  ferry::Status place(const Slot& slot, std::size_t camera);
  Slot& slotOf(std::size_t frame) { return slots_[frame % kFramesInFlight]; }

  Y4mHeader camera_;
  Y4mHeader wall_;
  std::size_t cameras_ = 0;
  std::size_t columns_ = 0;
  ferry::UniqueStream uploads_;
  ferry::UniqueStream placement_;
  ferry::UniqueStream downloads_;
  std::array<Slot, kFramesInFlight> slots_;
};

}  // namespace examples
