#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "stitch/bands.hpp"
#include "stitch/exposure.hpp"
#include "stitch/settings.hpp"
#include "stitch/views.hpp"

namespace tools {

/// Turns the cameras' pictures into an equirectangular panorama, several frames at a time.
class Stitcher {
 public:
  static constexpr std::size_t kSlots = 3;
  static constexpr std::size_t kMaxCameras = ferry::kernels::MostCameras;

  /// An output whose subsampled chroma is not centred takes a second pass.
  static ferry::PotentialValue<Stitcher> create(std::span<const Camera> cameras, const ferry::FrameSpec& output,
                                                const StitchSettings& settings = {});

  /// Both are packed, in page-locked host memory.
  ferry::Frame input(std::size_t slot, std::size_t camera) const { return slots_[slot].inputs[camera]; }
  ferry::Frame output(std::size_t slot) const { return slots_[slot].output.borrow(); }
  ferry::FrameRing& ring() { return ring_; }

  /// The ring's first and last stages.
  ferry::Status upload(std::size_t slot, ferry::Stream stream) const;
  ferry::Status download(std::size_t slot, ferry::Stream stream) const;

 private:
  struct Slot {
    /// All the cameras' pictures, which the inputs are views of.
    ferry::UniqueHostBuffer<unsigned char> pictures;
    std::vector<ferry::Frame> inputs;
    ferry::UniqueBuffer<unsigned char> uploaded;
    ferry::UniqueFrame stitched, output;
  };

  ferry::Status makeSlots(std::span<const PlacedCamera> cameras, const ferry::FrameSpec& output);
  ferry::Status prepareWork(std::span<const PlacedCamera> cameras, const ferry::FrameSpec& output,
                            const StitchSettings& settings);
  ferry::Status stitch(std::size_t slot, ferry::Stream stream) const;

  std::array<Slot, kSlots> slots_;
  // Only the work stage uses these, one frame after the other, so the slots share them.
  Views views_;
  ferry::UniqueBuffer<float> gains_;
  std::optional<Exposure> exposure_;
  std::optional<Bands> bands_;
  /// The panorama with centred chroma, where the output's is not.
  ferry::UniqueFrame centred_;
  ferry::FrameRing ring_;
};

}  // namespace tools
