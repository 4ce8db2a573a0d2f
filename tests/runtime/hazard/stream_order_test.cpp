#include "runtime/hazard/hazards.hpp"

namespace ferry::test {
namespace {

TEST_CASE_FIXTURE(TwoStreams, "memory allocated on one stream needs a wait before its use on another") {
  const auto buffer = take(uniqueBufferAsync<int>(100, "ordered", early));
  finishByLuck(early);
  CHECK_HAZARD(memsetToZeroAsync(buffer, late), "'ordered'", "allocateAsync", "'early'");
  REQUIRE_OK(late->synchronizeOnStream(early));
  REQUIRE_OK(memsetToZeroAsync(buffer, late));
  REQUIRE_OK(early->synchronizeOnStream(late));
}

TEST_CASE_FIXTURE(TwoStreams, "a release on one stream needs a wait for each use on another, and is refused whole") {
  const Frame frame = take(Frame::allocate({PixelFormat::NV12, 16, 16}, "frame", FrameStorage::Surfaces));
  const auto copy = take(uniqueBuffer<std::uint8_t>(128, "copy"));
  REQUIRE_OK(memcpyAsync(copy, frame.surfacePlane(1), late));
  finishByLuck(late);
  CHECK_HAZARD(frame.releaseAsync(early), "releaseAsync", "'frame'", "reading", "'late'");
  CHECK(frame.wasAllocated());
  REQUIRE_OK(early->synchronizeOnStream(late));
  REQUIRE_OK(frame.releaseAsync(early));
}

TEST_CASE_FIXTURE(TwoStreams, "an owner's hazard is reported by its stream, once, and its memory is released safely") {
  const auto dropAfterUseElsewhere = [&](auto owner) {
    REQUIRE_OK(late->synchronizeOnStream(early));
    REQUIRE_OK(memsetToZeroAsync(owner, late));
  };
  dropAfterUseElsewhere(take(uniqueBufferAsync<int>(100, "buffer", early)));
  CHECK_HAZARD(early->synchronize(), "releaseAsync", "'buffer'", "'late'");
  dropAfterUseElsewhere(take(Surface::allocateAsync(8, 8, TexelFormat::R8, "surface", early)));
  CHECK_HAZARD(early->synchronize(), "releaseAsync", "'surface'", "'late'");
  REQUIRE_OK(early->synchronize());
  CHECK(getBufferPoolCurrentSize() == 0);
}

TEST_CASE_FIXTURE(TwoStreams, "narrow strips conflict only where they share a column, with each other and with rows") {
  const auto image = take(uniqueBuffer2D(4096, 4, "image"));
  for (std::size_t x = 0; x < 4096; x += 4) {
    REQUIRE_OK(memsetToZeroAsync(image->view({x, 0, 2, 4}), early));
    REQUIRE_OK(memsetToZeroAsync(image->view({x + 2, 0, 2, 4}), late));
  }
  CHECK_HAZARD(memsetToZeroAsync(image->view({1001, 2, 1, 2}), late), "'image'");
  CHECK_HAZARD(memsetToZeroAsync(image->view({1001, 3, 1, 1}), late), "'image'");
  REQUIRE_OK(memsetToZeroAsync(image->view({1002, 2, 2, 2}), late));
}

TEST_CASE_FIXTURE(TwoStreams, "a hazard is found among twenty thousand recorded steps") {
  constexpr std::size_t kSteps = 20'000;
  const auto cells = take(uniqueBuffer<int>(kSteps, "cells"));
  const PotentialValue<Recording> recording = Recording::record([&] {
    for (std::size_t step = 0; step < kSteps; ++step) {
      FERRY_TRY(memsetToZeroAsync(cells->createSubBuffer(step, 1), early));
    }
    return memsetToZeroAsync(cells->createSubBuffer(kSteps / 2, 1), late);
  });
  CHECK_HAZARD(recording, "'cells'");
}

}  // namespace
}  // namespace ferry::test
