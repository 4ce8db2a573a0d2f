#include <numeric>

#include "support/flow.hpp"
#include "support/frames.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

/// Each plane by itself.
Picture upsideDown(const Picture& picture) {
  return pictureOf(picture.spec, [&](std::size_t component, std::size_t x, std::size_t y) {
    return picture.level(component, x, (picture.spec.height - 1) / subsamplingOf(picture.spec.format, component).y - y);
  });
}

TEST_CASE("BGR at a negative pitch gives upright rows, with no extra pass") {
  Bytes bitmap(48);
  std::iota(bitmap.begin(), bitmap.end(), 0);
  const FrameSpec spec{BGR, 5, 3};
  const auto memory = upload(bitmap);
  const UniqueFrame dst = take(uniqueFrame({RGB, 5, 3}, "upright"));
  const auto requireUpright = [&] {
    const Picture rgb = download(dst);
    rgb.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
      REQUIRE(rgb.level(component, x, y) == bitmap[(2 - y) * 16 + 3 * x + 2 - component]);
    });
    REQUIRE_OK(fillBlocking(dst, {}));
  };
  const Frame src = take(Frame::wrap(spec, memory, {{32, signedPitch(-16)}}));
  CHECK(src.isBottomUp());
  const std::size_t before = take(MemoryPool::ofDevice().statistics()).allocations;
  REQUIRE_OK(convert(dst, src, Stream::getDefault()));
  CHECK(take(MemoryPool::ofDevice().statistics()).allocations == before);
  requireUpright();
  // As FFmpeg gives it: a pointer to the top row.
  REQUIRE_OK(convert(dst, take(Frame::wrap(spec, bitmap.data() + 32, {{0, signedPitch(-16)}})), Stream::getDefault()));
  requireUpright();
}

TEST_CASE("a bottom-up frame is the picture that it shows in every operation and storage") {
  Random random(130);
  const Stream stream = Stream::getDefault();
  for (const PixelFormat format : {Gray8, RGBA, NV12, I420A, V210, RGBF32}) {
    INFO(describe(format).name);
    const Picture picture = randomPicture({format, 50, 14}, random);
    PlacedFrame placed(picture.spec, kStorages, random);
    const Frame bottomUp = placed.frame().flipped();
    REQUIRE_OK(memcpyBlocking(bottomUp, upload(picture)));
    REQUIRE_BYTES(download(bottomUp).bytes, picture.bytes);
    REQUIRE_BYTES(download(placed.frame()).bytes, upsideDown(picture).bytes);
    const Rect part{0, 4, 48, 6};
    REQUIRE_BYTES(download(bottomUp.crop(part)).bytes, download(upload(picture)->crop(part)).bytes);

    const auto requireSame = [&](const FrameSpec& spec, const auto& operation) {
      const UniqueFrame expected = take(uniqueFrame(spec, "expected"));
      PlacedFrame actual(spec, kStorages, random);
      REQUIRE_OK(operation(expected.borrow(), upload(picture)));
      REQUIRE_OK(operation(actual.frame().flipped(), bottomUp));
      REQUIRE_BYTES(download(actual.frame().flipped()).bytes, download(expected).bytes);
      actual.requireGuardsIntact();
    };
    for (const PixelFormat to : {BGRA, I420}) {
      requireSame({to, 50, 14}, [&](const Frame& dst, const ConstFrame& src) { return convert(dst, src, stream); });
      requireSame({to, 21, 10}, [&](const Frame& dst, const ConstFrame& src) { return resize(dst, src, stream); });
    }
    const UniqueField<FlowVector> motion = fieldOf({50, 14}, FlowVector{0.5F, 1.25F});
    requireSame(picture.spec, [&](const Frame& dst, const ConstFrame& src) { return warp(dst, src, motion, stream); });
    placed.requireGuardsIntact();
  }
}

TEST_CASE("a flipped mosaic keeps its colours, and 4:2:0 of an odd height lies bottom-up only by its pitches") {
  Random random(131);
  for (const std::size_t height : {12U, 13U}) {
    const Picture mosaic = randomPicture({BayerGRBG10, 40, height}, random);
    const UniqueFrame rgb = take(uniqueFrame({RGB48, 40, height}, "flipped"));
    REQUIRE_OK(convert(rgb, upload(mosaic)->flipped(), Stream::getDefault()));
    REQUIRE_BYTES(download(rgb).bytes, upsideDown(converted(mosaic, RGB48)).bytes);
  }
  const Picture odd = randomPicture({NV12, 2, 5}, random);
  const UniqueFrame upright = upload(odd);
  CHECK_REFUSED(fillBlocking(upright->flipped(), {}), "2x5 nv12", "is odd");
  const Picture stored = upsideDown(odd);
  const ConstFrame bottomUp =
      take(ConstFrame::wrap(odd.spec, stored.bytes, {{8, signedPitch(-2)}, {14, signedPitch(-2)}}));
  REQUIRE_BYTES(download(bottomUp).bytes, odd.bytes);
}

TEST_CASE("a negative pitch that does not fit, and what cannot show one, are refused") {
  Bytes bytes(48);
  CHECK_REFUSED(Frame::wrap({BGR, 5, 3}, bytes, {{16, signedPitch(-16)}}), "pitch of -16", "start before");
  CHECK_REFUSED(Frame::wrap({BGR, 5, 3}, bytes, {{34, signedPitch(-16)}}), "do not fit");
  CHECK_REFUSED(Frame::wrap({BGR, 5, 3}, bytes, {{32, signedPitch(PTRDIFF_MIN)}}), "start before");
  CHECK_REFUSED(Frame::wrap({NV12, 4, 4}, bytes, {{12, signedPitch(-4)}, {16, 4}}), "all be negative, or none");
  CHECK_REFUSED(take(Frame::wrap({Gray8, 4, 4}, bytes)).flipped().hostBytes(), "top row down");
}

}  // namespace
}  // namespace ferry::test
