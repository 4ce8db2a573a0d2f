#pragma once

#include <functional>
#include <vector>

#include "picture/frame/scratch_frames.hpp"
#include "picture/resize/plan_input.hpp"
#include "picture/resize/resampling_launch.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Submission;

/// Gathers the pictures of one output, and queues them in as few launches as it can. All arguments are checked.
class Resampling {
 public:
  Resampling(Encoder& encoder, const ResampledOutput& output) : encoder_(encoder), output_(output), scratch_(encoder) {}

  /// The next picture goes to that place in the output. Else each follows the one before.
  void moveTo(std::size_t slot) { nextSlot_ = slot; }

  /// The frame may lie anywhere.
  Status add(const FrameRef& frame, const SourceKind& kind, const kernels::Axes& axes);
  /// The frame is on the stream's device.
  Status add(const KernelFrame& frame, const SourceKind& kind, const kernels::Axes& axes);

  Status enqueue();

  /// Queues work that fills the launch's tables: with its input, and with pictures that differ from its own in their
  /// axes.
  using FillTable = std::function<Status(const ResamplingLaunch& launch)>;
  /// For pictures that only the device knows, after one `add` with axes that are all padding. `usualStep` is a guess.
  Status enqueueFromTable(std::size_t count, long usualStep, const FillTable& fill);

 private:
  struct Origin {
    KernelFrame frame;
    SourceKind kind;
    /// Its place in `inputs_`.
    std::size_t input = 0;
  };
  struct Cutout {
    /// Its place in `origins_`.
    std::size_t origin;
    kernels::Axes axes;
    std::size_t slot;
  };

  Status addLastOrigin(const kernels::Axes& axes);
  Status addInTwoSteps(kernels::Axes axes, kernels::Axis kernels::Axes::* shrinking,
                       kernels::Axis kernels::Axes::* other);
  void planInputs(MapsFirst mapsFirst);
  /// Plans the inputs, and gives the launch all that does not depend on which pictures it takes.
  ResamplingLaunch plan();
  /// As many as fit in the launch's list of buffers.
  std::vector<kernels::Picture> describePictures(ResamplingLaunch& launch, std::span<const Cutout> cutouts) const;
  KernelFrame sourceOf(const Cutout& cutout) const;
  /// Whether they differ only in where their one buffer lies.
  bool areAlike() const;
  Status enqueueListed(ResamplingLaunch& launch, std::span<const kernels::Picture> pictures);

  Encoder& encoder_;
  ResampledOutput output_;
  ScratchFrames scratch_;
  /// What the last of `origins_` was made from.
  std::optional<std::pair<FrameRef, SourceKind>> lastAdded_;
  std::vector<Origin> origins_;
  std::vector<Cutout> cutouts_;
  std::vector<kernels::Input> inputs_;
  std::vector<ComponentOrder> orders_;
  std::size_t nextSlot_ = 0;
};

/// Tells the hazard checker of the samples that a picture may read.
void declareRead(Submission& submission, const FrameRef& frame, const kernels::Axes& axes);

/// Calls `write` with an output whose picture ends up, turned, in a frame that may lie anywhere.
Status writeResampled(Encoder& encoder, const FrameRef& dst, kernels::Turn turn,
                      const std::function<Status(const ResampledOutput&)>& write);

/// The same for one picture, which `add` gives.
Status resampleInto(Encoder& encoder, const FrameRef& dst, kernels::Turn turn,
                    const std::function<Status(Resampling&)>& add);

}  // namespace ferry::inline FERRY_ABI::detail
