#include "mosaic/wall.hpp"

#include <cstdint>
#include <vector>

#include "io/errors.hpp"

namespace tools {

ferry::PotentialValue<Wall> Wall::create(const Y4mHeader& camera, std::size_t cameras, std::size_t columns) {
  Wall wall;
  wall.camera_ = camera;
  wall.cameras_ = cameras;
  wall.columns_ = columns;
  wall.wall_ = camera;
  wall.wall_.width *= columns;
  wall.wall_.height *= (cameras + columns - 1) / columns;
  FERRY_TRY(checkVideoSize("the wall at that --columns", wall.wall_.width, wall.wall_.height));
  for (Slot& slot : wall.slots_) {
    FERRY_TRY(wall.prepare(slot));
  }
  const auto upload = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(wall.slots_[slot].cameras, wall.slots_[slot].hostCameras, stream);
  };
  const auto work = [&](std::size_t slot, ferry::Stream stream) { return wall.place(wall.slots_[slot], stream); };
  const auto download = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(wall.slots_[slot].hostWall, wall.slots_[slot].wall, stream);
  };
  FERRY_TRY_ASSIGN(wall.ring_, ferry::FrameRing::create({wall.slots_.size(), upload, work, download}));
  return wall;
}

ferry::Status Wall::prepare(Slot& slot) const {
  FERRY_TRY(slot.hostCameras.alloc(cameras_ * camera_.frameBytes(), "cameras"));
  FERRY_TRY(slot.cameras.alloc(cameras_ * camera_.frameBytes(), "cameras"));
  FERRY_TRY(slot.wall.alloc(wall_.frameBytes(), "wall"));
  FERRY_TRY(slot.hostWall.alloc(wall_.frameBytes(), "wall"));
  return paintBlack(slot);
}

/// Once is enough: nothing ever writes the spare cells.
ferry::Status Wall::paintBlack(const Slot& slot) const {
  int level = wall_.fullRange.value_or(false) ? 0 : 16;
  for (const ferry::Buffer2D& plane : wall_.planesIn(slot.wall.borrow())) {
    const int sample = level << (wall_.sampling.bits - 8);
    FERRY_TRY(wall_.sampling.sampleBytes() == 1 ? ferry::fillBlocking(plane, static_cast<std::uint8_t>(sample))
                                                : ferry::fillBlocking(plane, static_cast<std::uint16_t>(sample)));
    level = 128;
  }
  return ferry::Status::OK();
}

std::span<std::byte> Wall::input(std::size_t slot, std::size_t camera) const {
  return slots_[slot].hostCameras->span().subspan(camera * camera_.frameBytes(), camera_.frameBytes());
}

ferry::Status Wall::place(const Slot& slot, ferry::Stream stream) const {
  const std::vector to = wall_.planesIn(slot.wall.borrow());
  for (std::size_t camera = 0; camera < cameras_; ++camera) {
    const std::vector from = camera_.planesIn(slot.cameras->createSubBuffer(camera * camera_.frameBytes()));
    for (std::size_t plane = 0; plane < from.size(); ++plane) {
      const std::size_t width = from[plane].getWidth();
      const std::size_t height = from[plane].getHeight();
      const ferry::ByteRect cell{camera % columns_ * width, camera / columns_ * height, width, height};
      FERRY_TRY(ferry::memcpyAsync(to[plane].view(cell), from[plane], stream));
    }
  }
  return ferry::Status::OK();
}

}  // namespace tools
