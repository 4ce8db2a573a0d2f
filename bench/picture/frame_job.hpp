#pragma once

#include "picture/pictures.hpp"

namespace ferry::bench {

inline constexpr std::size_t kRowStepOfChecks = 431;

using SetUp = std::function<void(Workload&)>;

inline FrameSpec at4K(PixelFormat format, ColourTags colour = {}) { return {format, k4K.width, k4K.height, colour}; }

/// One operation from a frame into another.
struct FrameJob {
  FrameSpec from, to;
  /// It is called once for each set of data, and gives the call.
  std::function<std::function<Status(Stream)>(Workload&, const Frame& dst, const Frame& src)> bind;
  /// Describes what is wrong with a result. The destination starts with a picture of its own.
  std::function<std::string(const test::Picture& result, const test::Picture& source, const test::Picture& before)>
      check;
  /// What is read besides the source.
  std::size_t otherBytes = 0;
};

SetUp setUpFor(const FrameJob& job);

/// For a call that needs nothing but its frames.
template <typename Call>
auto withFrames(const Call& call) {
  return [=](Workload& /*workload*/, const Frame& dst, const Frame& src) {
    return [=](Stream stream) { return call(dst, src, stream); };
  };
}

}  // namespace ferry::bench
