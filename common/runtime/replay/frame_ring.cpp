#include <ferry/frame_ring.hpp>

#include "base/errors.hpp"
#include "runtime/replay/recorded_work.hpp"
#include "runtime/stream/queues.hpp"

namespace ferry::inline FERRY_ABI {

PotentialValue<FrameRing> FrameRing::create(const FrameRingOptions& options) {
  constexpr std::size_t kMaxSlots = 64;
  if (options.slots == 0 || options.slots > kMaxSlots) {
    return detail::invalid("FrameRing::create: {} slots are not from 1 to {}", options.slots, kMaxSlots);
  }
  FrameRing ring;
  ring.slots_.resize(options.slots);
  for (const auto& [stage, name] :
       {std::pair(&options.upload, "upload"), {&options.work, "work"}, {&options.download, "download"}}) {
    if (*stage) {
      FERRY_TRY(
          detail::named(fmt::format("FrameRing::create: the {} stage", name), ring.addStage(*stage, name, options)));
    }
  }
  if (ring.stages_.empty()) {
    return detail::invalid("FrameRing::create: there is no stage");
  }
  return ring;
}

Status FrameRing::addStage(const FrameStage& enqueue, std::string_view name, const FrameRingOptions& options) {
  Stage& stage = stages_.emplace_back();
  FERRY_TRY_ASSIGN(stage.stream, UniqueStream::create({.device = options.device, .name = name}));
  if (!options.record) {
    stage.enqueue = enqueue;
    return Status::OK();
  }
  for (std::size_t slot = 0; slot < options.slots; ++slot) {
    FERRY_TRY_ASSIGN(stage.recordings.emplace_back(), Recording::record([&] { return enqueue(slot, stage.stream); }));
  }
  return Status::OK();
}

Status FrameRing::enqueueStages(std::size_t slot) {
  Event before;
  for (const Stage& stage : stages_) {
    FERRY_TRY(before == Event{} ? Status::OK() : stage.stream->waitOnEvent(before));
    FERRY_TRY(stage.enqueue ? stage.enqueue(slot, stage.stream) : stage.recordings[slot].replay(stage.stream));
    FERRY_TRY_ASSIGN(before, stage.stream->recordEvent(Timing::Off));
  }
  slots_[slot].finished = before;
  return Status::OK();
}

void FrameRing::drain() const {
  for (const Stage& stage : stages_) {
    static_cast<void>(stage.stream->synchronize());
  }
}

Status FrameRing::submit() {
  if (slots_.empty()) {
    return detail::invalid("FrameRing::submit: the ring was never created, or was moved from");
  }
  if (isFull()) {
    return detail::failure(ErrType::OutOfResources,
                           "FrameRing::submit: all {} slots are in flight; collect a frame first", slots_.size());
  }
  slots_[nextSlot()].submitted = std::chrono::steady_clock::now();
  if (const Status queued = enqueueStages(nextSlot()); !queued.ok()) {
    drain();  // The slot stays the caller's, so its earlier stages must not go on using it.
    return detail::named("FrameRing::submit", queued);
  }
  ++submitted_;
  return Status::OK();
}

PotentialValue<FinishedFrame> FrameRing::collect() {
  if (slots_.empty() || inFlight() == 0) {
    return detail::invalid("FrameRing::collect: no frame is in flight");
  }
  const std::size_t slot = collected_ % slots_.size();
  FERRY_TRY(detail::named("FrameRing::collect", slots_[slot].finished.synchronize()));
  const FinishedFrame frame{slot, collected_++, std::chrono::steady_clock::now() - slots_[slot].submitted};
  FERRY_TRY(detail::named("FrameRing::collect", takeCallbackFailure(slot)));
  return frame;
}

Status FrameRing::takeCallbackFailure(std::size_t slot) const {
  for (const Stage& stage : stages_) {
    FERRY_TRY_ASSIGN(const detail::QueuePtr queue, detail::findQueue(stage.stream));
    FERRY_TRY(stage.enqueue ? queue->deferredFailure()->take()
                            : detail::Access::ref(stage.recordings[slot])->takeCallbackFailure());
  }
  return Status::OK();
}

Status FrameRing::feed(const Producer& produce, const Consumer& consume) {
  PotentialValue<bool> more = true;
  while (true) {
    if (more.ok() && more.value() && !isFull()) {
      more = produce(nextSlot());
      FERRY_TRY(more.ok() && more.value() ? submit() : Status::OK());
    } else if (inFlight() > 0) {
      FERRY_TRY_ASSIGN(const FinishedFrame frame, collect());
      FERRY_TRY(consume(frame));
    } else {
      return more.status();
    }
  }
}

Status FrameRing::run(const Producer& produce, const Consumer& consume) {
  if (slots_.empty() || !produce || !consume) {
    return detail::invalid("FrameRing::run: the ring was never created, or a function is empty");
  }
  // However it ends, an exception included.
  const detail::Lease emptied = detail::leaseEndingWith([this] {
    drain();
    collected_ = submitted_;
  });
  return feed(produce, consume);
}

}  // namespace ferry::inline FERRY_ABI
