#include <algorithm>
#include <cmath>

#include <ferry/launch.hpp>

#include "picture/samples/effects.kernel.h"
#include "support/frames.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

constexpr kernels::float4 kGains{0.5F, 1, 0.75F, 0.25F};

void requireTinted(const Picture& actual, const Picture& source) {
  const auto tinted = [&](std::size_t x, std::size_t y) {
    const Pixel colour = source.colourAt(x, y);
    return Pixel{colour[0] * 0.5, colour[1], colour[2] * 0.75, colour[3] * 0.25};
  };
  const std::string mismatch = firstMismatch(actual, tinted, 0.55, actual.spec.colour.matrix);
  REQUIRE_MESSAGE(mismatch.empty(), "from ", describe(source.spec.format).name, ", ", mismatch);
}

TEST_CASE("one kernel reads and writes every format, at any alignment") {
  Random random(140);
  const auto check = [&](PixelFormat from, PixelFormat to) {
    const Picture source =
        randomPicture({from, random.between(2, 20), random.between(2, 7), randomTags(random)}, random);
    const PlacedFrame src(source.spec, std::array{Storage::Buffer2D}, random);
    PlacedFrame dst({to, source.spec.width, source.spec.height, randomTags(random)}, std::array{Storage::Buffer2D},
                    random);
    const UniqueFrame aligned = take(uniqueFrame(dst.frame().spec(), "aligned"));
    const Frame written = to == V210 ? aligned.borrow() : dst.frame();
    REQUIRE_OK(memcpyBlocking(src.frame(), upload(source)));
    REQUIRE_OK(launch<kernels::tint>(quadsOf(written), Stream::getDefault(), written, kGains, src.frame()));
    requireTinted(download(written), source);
    dst.requireGuardsIntact();
  };
  for (const PixelFormatInfo& info : pixelFormats()) {
    check(info.format, BGRA);
  }
  for (const PixelFormat format : outputFormats()) {
    check(RGBA, format);
    check(format, format);
  }
}

TEST_CASE("a kernel gives the same bytes whether or not its quads are aligned") {
  Random random(144);
  const auto tintedAt = [](std::size_t offset, const Picture& source, const FrameSpec& to) {
    const auto in = take(uniqueBuffer<std::uint8_t>(source.bytes.size() + offset, "source"));
    const auto out = take(uniqueBuffer<std::uint8_t>(to.packedBytes() + offset, "tinted"));
    const Frame src = take(Frame::wrap(source.spec, in->createSubBuffer(offset, source.bytes.size())));
    const Frame dst = take(Frame::wrap(to, out->createSubBuffer(offset, to.packedBytes())));
    REQUIRE_OK(memcpyBlocking(src, upload(source)));
    REQUIRE_OK(launch<kernels::tint>(quadsOf(dst), Stream::getDefault(), dst, kGains, src));
    return download(dst);
  };
  constexpr std::array kFormats{NV12, NV21, YV12, P010, I420P10, RGBA, BGRA, ARGB, ABGR, BGR0};
  for (const PixelFormat from : kFormats) {
    for (const PixelFormat to : kFormats) {
      const Picture source = randomPicture({from, 12, 5, randomTags(random)}, random);
      const FrameSpec spec{to, 12, 5, randomTags(random)};
      const Picture aligned = tintedAt(0, source, spec);
      requireTinted(aligned, source);
      REQUIRE_BYTES(tintedAt(1, source, spec).bytes, aligned.bytes);
    }
  }
}

TEST_CASE("a kernel that changes nothing keeps the bytes of YUV, in place too") {
  Random random(141);
  for (const PixelFormat format : {NV12, P010, I422P12, RGBAF16}) {
    const Picture source = randomPicture({format, 15, 9}, random);
    const UniqueFrame frame = upload(source);
    REQUIRE_OK(launch<kernels::tint>(quadsOf(frame), Stream::getDefault(), frame, kernels::float4{1, 1, 1, 1}, frame));
    REQUIRE_BYTES(download(frame).bytes, source.bytes);
  }
}

TEST_CASE("a kernel's reads outside a frame are clamped, and its writes dropped") {
  Random random(142);
  const Picture source = randomPicture({I420, 5, 3}, random);
  const auto pixels = take(uniqueBuffer<kernels::float4>(7 * 5, "pixels"));
  REQUIRE_OK(launch<kernels::readWithMargin>({7, 5}, Stream::getDefault(), upload(source), pixels));
  const std::vector actual = download(pixels);
  for (std::size_t index = 0; index < actual.size(); ++index) {
    const Pixel expected =
        source.colourAt(std::clamp<std::size_t>(index % 7, 1, 5) - 1, std::clamp<std::size_t>(index / 7, 1, 3) - 1);
    CHECK(std::abs(double{actual[index].x} - expected[0]) < 1e-6);
    CHECK(actual[index].w == 1);
  }
  PlacedFrame dst(source.spec, std::array{Storage::Buffer2D}, random);
  REQUIRE_OK(launch<kernels::tint>({40, 40}, Stream::getDefault(), dst.frame(), kGains, upload(source)));
  requireTinted(download(dst.frame()), source);
  dst.requireGuardsIntact();
}

TEST_CASE("a NaN or an infinity that a kernel writes spoils no other channel") {
  const auto src = upload(std::vector{INFINITY, 0.2F, 0.4F, NAN, NAN, 0.2F, -INFINITY, 1.0F});
  const UniqueFrame dst = take(uniqueFrame({RGBA, 2, 1}, "levels"));
  REQUIRE_OK(launch<kernels::tint>(quadsOf(dst), Stream::getDefault(), dst, kernels::float4{1, 1, 1, 1},
                                   take(Frame::wrap({RGBAF32, 2, 1}, src))));
  REQUIRE_BYTES(download(dst).bytes, Bytes{255, 51, 102, 0, 0, 51, 0, 255});
}

TEST_CASE("a launch on frames can be tuned and recorded") {
  Random random(143);
  const Picture source = randomPicture({NV12, 32, 8}, random);
  const UniqueFrame src = upload(source);
  const UniqueFrame dst = take(uniqueFrame({P010, 32, 8}, "tinted"));
  const UniqueStream stream = take(UniqueStream::create());
  REQUIRE_OK(tune<kernels::tint>(quadsOf(dst), stream, dst, kGains, src));
  TuningCache::clear();
  const Recording recording =
      take(Recording::record([&] { return launch<kernels::tint>(quadsOf(dst), stream, dst, kGains, src); }));
  REQUIRE_OK(recording.replay(stream));
  requireTinted(download(dst), source);
}

TEST_CASE("a frame that a kernel cannot take is refused with its cause") {
  const UniqueFrame good = take(uniqueFrame({RGBA, 48, 4}, "good"));
  const auto tinting = [&](const Frame& dst, const ConstFrame& src) {
    return launch<kernels::tint>(quadsOf(good), Stream::getDefault(), dst, kGains, src);
  };
  const auto frame = [](const FrameSpec& spec, FrameStorage storage = FrameStorage::Pitched) {
    return take(uniqueFrame(spec, "bad", storage));
  };
  CHECK_REFUSED(tinting(good, frame({NV12, 48, 4}, FrameStorage::Pinned)), "tint", "argument 3", "'bad'",
                "device buffers");
  CHECK_REFUSED(tinting(frame({NV12, 48, 4}, FrameStorage::Surfaces), good), "argument 1", "Surface");
  CHECK_REFUSED(tinting(frame({BayerRGGB, 48, 4}), good), "input only");
  CHECK_REFUSED(tinting(frame({NV12, 48, 4, {.scan = Scan::Interlaced}}), good), "interlaced");
  CHECK_REFUSED(tinting(good, frame({RGB, 0, 4})), "no pixels");
  CHECK_REFUSED(tinting(good, Frame()), "never allocated");
  const auto memory = take(uniqueBuffer<std::byte>(600, "card"));
  CHECK_REFUSED(tinting(take(Frame::wrap({V210, 48, 4}, memory->createSubBuffer(1))), good), "multiples of 4");
}

}  // namespace
}  // namespace ferry::test
