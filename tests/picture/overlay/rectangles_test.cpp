#include <cmath>

#include "picture/results.hpp"
#include "reference/overlaid.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

/// Filled and outlined, opaque and not, and across every edge.
std::vector<StyledBox> randomRectangles(Random& random, const FrameSpec& frame, std::size_t count, float longest) {
  std::vector<StyledBox> rectangles(count);
  for (StyledBox& rectangle : rectangles) {
    rectangle.box = {random.uniform(-5, float(frame.width)), random.uniform(-5, float(frame.height)),
                     random.uniform(-1, longest), random.uniform(0, longest)};
    rectangle.style = {
        {random.uniform(0, 1), random.uniform(0, 1), random.uniform(0, 1), std::min(random.uniform(0.1F, 2), 1.0F)},
        std::max(random.uniform(-1, 3), 0.0F)};
  }
  return rectangles;
}

void requireDrawn(const Picture& actual, const Picture& background, std::span<const StyledBox> rectangles) {
  std::vector<Cover> covers;
  std::ranges::transform(rectangles, std::back_inserter(covers), [](const StyledBox& one) { return coverOf(one); });
  REQUIRE(firstOverlayMismatch(actual, background, covers) == "");
}

TEST_CASE("rectangles are drawn on every format, in any storage") {
  Random random(202);
  ResultHash hash;
  for (const PixelFormat format : outputFormats()) {
    FrameSpec spec = randomSpec(random, format, 1, 25);
    spec.colour.alpha = static_cast<AlphaMode>(random.between(0, 2));
    const Picture background = randomPicture(spec, random);
    const std::vector<StyledBox> rectangles = randomRectangles(random, spec, 5, 20);
    Random places(random.next());
    PlacedFrame frame(spec, kStorages, places);
    REQUIRE_OK(memcpyBlocking(frame.frame(), upload(background)));
    REQUIRE_OK(drawRectangles(frame.frame(), rectangles, Stream::getDefault()));
    const Picture actual = download(frame.frame());
    requireDrawn(actual, background, rectangles);
    frame.requireGuardsIntact();
    hash.add(actual);
  }
  CHECK(hash.value() == 0xA11E684E2C0245A2);
}

TEST_CASE("hundreds of rectangles keep their order over several tiles, up to a count on the device") {
  Random random(203);
  const Picture background = randomPicture({NV12, 401, 35}, random);
  std::vector<StyledBox> rectangles = randomRectangles(random, background.spec, 310, 30);
  rectangles[0] = {{-1e30F, 3, 3e30F, 100}, {{1, 0, 0, 0.5F}, 2}};
  const UniqueBuffer<StyledBox> onDevice = upload(rectangles);
  const UniqueFrame frame = upload(background);
  REQUIRE_OK(drawDeviceRectangles(frame, {onDevice.borrow(), upload(std::vector{300}).borrow()}, Stream::getDefault()));
  requireDrawn(download(frame), background, std::span(rectangles).first(300));
}

TEST_CASE("the most rectangles are drawn, and on the device those that are not finite are not") {
  const UniqueFrame frame = upload(Picture({Gray8, 4, 1}));
  std::vector<StyledBox> rectangles(kMaxRectangles, {{0, 0, INFINITY, 1}, {{1, 1, 1}}});
  rectangles[1] = {{NAN, 0, 4, 1}, {{1, 1, 1}}};
  rectangles[2] = {{0, 0, 4, 1}, {{1, 1, 1}, -1}};
  rectangles.back() = {{2, 0, 1, 1}, {{9, 9, 9, 9}}};
  REQUIRE_OK(drawDeviceRectangles(frame, {upload(rectangles).borrow()}, Stream::getDefault()));
  REQUIRE_BYTES(download(frame).bytes, Bytes{0, 0, 255, 0});
}

TEST_CASE("a detector's boxes are drawn where they lie, and a recording reads them anew") {
  Random random(204);
  const Picture background = randomPicture({BGR, 40, 30}, random);
  const UniqueFrame frame = upload(background);
  const UniqueBuffer<float> numbers = upload(std::vector<float>(10));
  const DeviceBoxes boxes{.numbers = numbers.borrow(), .capacity = 2, .stride = 6, .mapping = {{-4, 2}, {2, 3}}};
  const BoxStyle style{{0, 1, 0}, 2};
  const UniqueStream stream = take(UniqueStream::create());
  const Recording recording = take(Recording::record([&] { return drawBoxes(frame, boxes, style, stream); }));
  REQUIRE_OK(memcpyBlocking(numbers, std::vector<float>{3, 1, 13, 6, 0.9F, 7, 10, 4, 30, 8}));
  REQUIRE_OK(recording.replay(stream));
  requireDrawn(download(frame), background,
               std::array{StyledBox{{2, 5, 20, 15}, style}, StyledBox{{16, 14, 40, 12}, style}});
}

TEST_CASE("bad rectangles are refused") {
  const Stream stream = Stream::getDefault();
  const UniqueFrame frame = take(uniqueFrame({RGB, 8, 4}, "frame"));
  CHECK_REFUSED(drawRectangles(frame, {{}, {{0, NAN, 1, 1}}}, stream), "drawRectangles", "rectangle 1", "finite");
  CHECK_REFUSED(drawRectangles(frame, {{{}, {{}, -1}}}, stream), "thickness");
  CHECK_REFUSED(drawRectangles(frame, {{{}, {{2}}}}, stream), "from 0 to 1");
  CHECK_REFUSED(drawRectangles(frame, std::vector<StyledBox>(kMaxRectangles + 1), stream), "65537", "65536");
  CHECK_REFUSED(drawDeviceRectangles(frame, {}, stream), "buffer");
  const UniqueBuffer<float> numbers = upload(std::vector<float>(24), "numbers");
  CHECK_REFUSED(drawBoxes(frame, {numbers.borrow(), 7}, {}, stream), "numbers", "needs 28");
  CHECK_REFUSED(drawBoxes(take(Frame::wrap(frame->spec(), numbers)), {numbers.borrow(), 1}, {}, stream), "overlap");
  CHECK_FAILS(drawRectangles(take(uniqueFrame({BayerRGGB, 2, 2}, "mosaic")), {}, stream), UnsupportedAction,
              "input only");
}

}  // namespace
}  // namespace ferry::test
