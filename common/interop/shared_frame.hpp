#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include <ferry/frame_channel.hpp>

#include "interop/import.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// A frame as one process knows it, whoever has the turn.
struct KnownFrame {
  /// The same in every process.
  std::uint64_t id;
  FrameSpec spec;
  std::array<PlanePlace, kMaxPlanes> places;
  ImportRef memory;
  /// Set when whoever had the turn dropped it, so that channels forget it.
  std::atomic<bool> dropped = false;
};

using KnownFramePtr = std::shared_ptr<KnownFrame>;

/// What a SharedFrame refers to. Each turn lists the memory anew, so that the last one's handles are stale.
class FrameTurn {
 public:
  static PotentialValue<std::unique_ptr<FrameTurn>> begin(KnownFramePtr known, std::uint64_t tag);

  FrameTurn(KnownFramePtr known, const MemoryRef& listed, std::uint64_t tag)
      : known_(std::move(known)), listed_(listed), tag_(tag) {}
  FrameTurn(const FrameTurn&) = delete;
  FrameTurn& operator=(const FrameTurn&) = delete;
  ~FrameTurn();

  const KnownFramePtr& known() const { return known_; }
  const FrameRef& frame() const { return frame_; }
  std::uint64_t tag() const { return tag_; }
  /// The end of the turn is then not the end of the frame.
  void passOn() { known_.reset(); }

 private:
  KnownFramePtr known_;
  MemoryRef listed_;
  FrameRef frame_;
  std::uint64_t tag_;
};

}  // namespace ferry::inline FERRY_ABI::detail
