#include "stitch/stitcher.hpp"

#include <string>

#include "stitch/compose.hpp"

namespace tools {

ferry::PotentialValue<Stitcher> Stitcher::create(std::span<const Camera> cameras, const ferry::FrameSpec& output,
                                                 const StitchSettings& settings) {
  if (cameras.empty() || cameras.size() > kMaxCameras) {
    return ferry::Status{ferry::Origin::Input, ferry::ErrType::InvalidConfiguration,
                         "the stitcher takes 1 to " + std::to_string(kMaxCameras) + " cameras"};
  }
  std::vector<PlacedCamera> placed;
  for (const auto& [spec, calibration] : cameras) {
    placed.push_back({calibration, {spec, placed.empty() ? 0 : placed.back().frame.endBytes()}});
  }
  Stitcher stitcher;
  FERRY_TRY(stitcher.makeSlots(placed, output));
  FERRY_TRY(stitcher.prepareWork(placed, output, settings));
  // The ring records each stage here, once for each slot. A frame is then three replays.
  const ferry::FrameRingOptions stages{
      .slots = kSlots,
      .upload = [&](std::size_t slot, ferry::Stream stream) { return stitcher.upload(slot, stream); },
      .work = [&](std::size_t slot, ferry::Stream stream) { return stitcher.stitch(slot, stream); },
      .download = [&](std::size_t slot, ferry::Stream stream) { return stitcher.download(slot, stream); },
  };
  FERRY_TRY_ASSIGN(stitcher.ring_, ferry::FrameRing::create(stages));
  return stitcher;
}

ferry::Status Stitcher::makeSlots(std::span<const PlacedCamera> cameras, const ferry::FrameSpec& output) {
  const std::size_t bytes = cameras.back().frame.endBytes();
  for (Slot& slot : slots_) {
    FERRY_TRY(slot.pictures.alloc(bytes, "cameras"));
    FERRY_TRY(slot.uploaded.alloc(bytes, "cameras"));
    for (const PlacedCamera& camera : cameras) {
      FERRY_TRY_ASSIGN(slot.inputs.emplace_back(), camera.frame.in(slot.pictures.borrow()));
    }
    FERRY_TRY(slot.stitched.alloc(output, "output"));
    FERRY_TRY(slot.output.alloc(output, "output", ferry::FrameStorage::Pinned));
  }
  return ferry::Status::OK();
}

ferry::Status Stitcher::prepareWork(std::span<const PlacedCamera> cameras, const ferry::FrameSpec& output,
                                    const StitchSettings& settings) {
  FERRY_TRY_ASSIGN(views_, Views::create(cameras, output.width, output.height));
  FERRY_TRY(gains_.alloc(cameras.size(), "gains"));
  FERRY_TRY(ferry::fillBlocking(gains_, 1.0F));
  if (settings.evensExposure) {
    FERRY_TRY_ASSIGN(exposure_, Exposure::create(cameras.size()));
  }
  if (settings.blending == Blending::Multiband) {
    FERRY_TRY_ASSIGN(bands_, Bands::create(cameras, output.width));
  }
  if (ferry::describe(output.format).chroma != ferry::Subsampling{} &&
      output.colour.siting != ferry::ChromaSiting::Centre) {
    ferry::FrameSpec centred = output;
    centred.colour.siting = ferry::ChromaSiting::Centre;
    FERRY_TRY(centred_.alloc(centred, "panorama"));
  }
  return ferry::Status::OK();
}

ferry::Status Stitcher::upload(std::size_t slot, ferry::Stream stream) const {
  return ferry::memcpyAsync(slots_[slot].uploaded, slots_[slot].pictures, stream);
}

ferry::Status Stitcher::stitch(std::size_t slot, ferry::Stream stream) const {
  const Pictures uploaded = slots_[slot].uploaded.borrow();
  const ferry::Frame stitched = slots_[slot].stitched.borrow();
  FERRY_TRY(views_.shrink(uploaded, stream));
  if (exposure_) {
    FERRY_TRY(exposure_->update(gains_.borrow(), views_, uploaded, stream));
  }
  if (bands_) {
    FERRY_TRY(bands_->update(uploaded, gains_.borrow(), stream));
  }
  FERRY_TRY(compose(centred_ ? centred_.borrow() : stitched, views_, uploaded, gains_.borrow(), bands_, stream));
  return centred_ ? ferry::convert(stitched, centred_, stream, ferry::ConvertOptions{}) : ferry::Status::OK();
}

ferry::Status Stitcher::download(std::size_t slot, ferry::Stream stream) const {
  return ferry::memcpyAsync(output(slot), slots_[slot].stitched, stream);
}

}  // namespace tools
