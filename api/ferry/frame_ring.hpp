#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

#include <ferry/owners.hpp>
#include <ferry/recording.hpp>

namespace ferry::inline FERRY_ABI {

/// Queues one part of a frame's work on the stream, with the memory of that slot.
using FrameStage = std::function<Status(std::size_t slot, Stream stream)>;

struct FrameRingOptions {
  /// How many frames may be in flight, from 1 to 64. You keep a set of memory for each.
  std::size_t slots = 3;
  /// Each has a stream, and follows the one before it for the same frame. Any may be left out.
  FrameStage upload{};
  FrameStage work{};
  FrameStage download{};
  /// Whether the stages are called once for each slot, by `create`, and then replayed. Otherwise they are called for
  /// every frame.
  bool record = true;
  Device device{};
};

struct FinishedFrame {
  std::size_t slot = 0;
  /// From 0, in the order of submission.
  std::size_t number = 0;
  /// From its submission to its collection.
  Milliseconds latency{};
};

/// Keeps frames moving through upload, work and download, so that the three overlap. A slot's memory is the device's
/// from `submit` until `collect` gives that slot, and otherwise yours. It is for one thread at a time, and
/// dropping it does not wait.
class FERRY_API FrameRing {
 public:
  static PotentialValue<FrameRing> create(const FrameRingOptions& options);

  /// Fills a slot's input, or gives false at the end.
  using Producer = std::function<PotentialValue<bool>(std::size_t slot)>;
  using Consumer = std::function<Status(const FinishedFrame& frame)>;

  /// Produces and submits while a slot is free, and otherwise collects and consumes, until all frames are through.
  /// If the producer fails, the frames before that are still consumed. However it ends, none is left in flight.
  Status run(const Producer& produce, const Consumer& consume);

  // The same, step by step.

  std::size_t inFlight() const { return submitted_ - collected_; }
  bool isFull() const { return inFlight() == slots_.size(); }
  /// Where the next frame's input goes, unless the ring is full.
  std::size_t nextSlot() const { return slots_.empty() ? 0 : submitted_ % slots_.size(); }
  /// Queues the next slot's stages, without waiting. Refused if the ring is full.
  Status submit();
  /// Sleeps until the oldest frame is through. Its output lasts until its slot is submitted again. It also reports an
  /// exception from a stage's callback.
  PotentialValue<FinishedFrame> collect();

 private:
  struct Stage {
    FrameStage enqueue;
    UniqueStream stream;
    /// For each slot, or none.
    std::vector<Recording> recordings;
  };
  struct Slot {
    Event finished;
    std::chrono::steady_clock::time_point submitted;
  };

  Status addStage(const FrameStage& enqueue, std::string_view name, const FrameRingOptions& options);
  Status enqueueStages(std::size_t slot);
  Status takeCallbackFailure(std::size_t slot) const;
  Status feed(const Producer& produce, const Consumer& consume);
  void drain() const;

  std::vector<Stage> stages_;
  std::vector<Slot> slots_;
  std::size_t submitted_ = 0;
  std::size_t collected_ = 0;
};

}  // namespace ferry::inline FERRY_ABI
