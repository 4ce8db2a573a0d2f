#include "mosaic/wall.hpp"

#include <cstdint>
#include <vector>

#include "io/errors.hpp"

namespace examples {

ferry::PotentialValue<Wall> Wall::create(const Y4mHeader& camera, std::size_t cameras, std::size_t columns) {
  Wall wall;
  wall.camera_ = camera;
  wall.cameras_ = cameras;
  wall.columns_ = columns;
  wall.wall_ = camera;
  wall.wall_.width *= columns;
  wall.wall_.height *= (cameras + columns - 1) / columns;
  FERRY_TRY(checkVideoSize("the wall at that --columns", wall.wall_.width, wall.wall_.height));
  FERRY_TRY_ASSIGN(wall.uploads_, ferry::UniqueStream::create({.name = "uploads"}));
  FERRY_TRY_ASSIGN(wall.placement_, ferry::UniqueStream::create({.name = "placement"}));
  FERRY_TRY_ASSIGN(wall.downloads_, ferry::UniqueStream::create({.name = "downloads"}));
  for (Slot& slot : wall.slots_) {
    FERRY_TRY(wall.prepare(slot));
  }
  return wall;
}

ferry::Status Wall::prepare(Slot& slot) {
  FERRY_TRY(slot.hostCameras.alloc(cameras_ * camera_.frameBytes(), "cameras"));
  FERRY_TRY(slot.cameras.alloc(cameras_ * camera_.frameBytes(), "cameras"));
  FERRY_TRY(slot.wall.alloc(wall_.frameBytes(), "wall"));
  FERRY_TRY(slot.hostWall.alloc(wall_.frameBytes(), "wall"));
  return paintBlack(slot);
}

/// Once is enough: nothing ever writes the spare cells.
ferry::Status Wall::paintBlack(const Slot& slot) {
  int level = wall_.fullRange.value_or(false) ? 0 : 16;
  for (const ferry::Buffer2D& plane : wall_.planesIn(slot.wall.borrow())) {
    const int sample = level << (wall_.sampling.bits - 8);
    FERRY_TRY(wall_.sampling.sampleBytes() == 1
                  ? ferry::fillAsync(plane, static_cast<std::uint8_t>(sample), placement_)
                  : ferry::fillAsync(plane, static_cast<std::uint16_t>(sample), placement_));
    level = 128;
  }
  return ferry::Status::OK();
}

std::span<std::byte> Wall::input(std::size_t frame, std::size_t camera) {
  return slotOf(frame).hostCameras->span().subspan(camera * camera_.frameBytes(), camera_.frameBytes());
}

ferry::Status Wall::place(const Slot& slot, std::size_t camera) {
  const std::vector from = camera_.planesIn(slot.cameras->createSubBuffer(camera * camera_.frameBytes()));
  const std::vector to = wall_.planesIn(slot.wall.borrow());
  for (std::size_t plane = 0; plane < from.size(); ++plane) {
    const std::size_t width = from[plane].getWidth();
    const std::size_t height = from[plane].getHeight();
    const ferry::ByteRect cell{camera % columns_ * width, camera / columns_ * height, width, height};
    FERRY_TRY(ferry::memcpyAsync(to[plane].view(cell), from[plane], placement_));
  }
  return ferry::Status::OK();
}

ferry::Status Wall::submit(std::size_t frame) {
  Slot& slot = slotOf(frame);
  FERRY_TRY(ferry::memcpyAsync(slot.cameras, slot.hostCameras, uploads_));
  FERRY_TRY(placement_->synchronizeOnStream(uploads_));
  for (std::size_t camera = 0; camera < cameras_; ++camera) {
    FERRY_TRY(place(slot, camera));
  }
  FERRY_TRY(downloads_->synchronizeOnStream(placement_));
  FERRY_TRY(ferry::memcpyAsync(slot.hostWall, slot.wall, downloads_));
  FERRY_TRY_ASSIGN(slot.downloaded, downloads_->recordEvent(ferry::Timing::Off));
  return ferry::Status::OK();
}

ferry::PotentialValue<std::span<const std::byte>> Wall::collect(std::size_t frame) {
  const Slot& slot = slotOf(frame);
  FERRY_TRY(slot.downloaded.synchronize());
  return slot.hostWall.borrow_const().span();
}

}  // namespace examples
