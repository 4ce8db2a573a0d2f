#include <fmt/core.h>

#include <sstream>

#include <ferry/backend/image.hpp>

#include "base/hash.hpp"
#include "picture/convert/conversion.hpp"
#include "runtime/submit/encoder.hpp"
#include "support/frames.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

ColourTags randomTags(Random& random) {
  return {static_cast<ColourMatrix>(random.between(0, 2)), static_cast<ColourRange>(random.between(0, 1)),
          static_cast<ChromaSiting>(random.between(0, 2))};
}

Picture converted(const Picture& source, PixelFormat format, ColourTags tags = {},
                  ChromaFilter filter = ChromaFilter::Nearest) {
  const UniqueFrame dst = take(uniqueFrame({format, source.spec.width, source.spec.height, tags}, "converted"));
  REQUIRE_OK(convert(dst, upload(source), Stream::getDefault(), filter));
  return download(dst);
}

Picture solid(const FrameSpec& spec, std::array<double, 3> levels) {
  Picture picture(spec);
  for (std::size_t component = 0; component < (isGray(spec.format) ? 1 : levels.size()); ++component) {
    const Subsampling step = component > 0 ? chromaOf(spec.format) : Subsampling{};
    for (std::size_t pixel = 0; pixel < spec.width * spec.height; ++pixel) {
      picture.setLevel(component, pixel % spec.width / step.x, pixel / spec.width / step.y, levels[component]);
    }
  }
  return picture;
}

/// Calls `check(source, format, tags, filter)` with a random picture, tags and filter.
template <typename Check>
void tryPair(Random& random, PixelFormat from, PixelFormat to, std::size_t maxWidth, const Check& check) {
  const std::size_t least = isBayer(from) ? 2 : 1;
  const FrameSpec spec{from, random.between(least, maxWidth), random.between(least, 7), randomTags(random)};
  const Picture source = randomPicture(spec, random);
  const ColourTags tags = randomTags(random);
  check(source, to, tags, static_cast<ChromaFilter>(random.between(0, 2) / 2));
}

template <typename Check>
void forEveryPair(Random& random, std::size_t maxWidth, const Check& check) {
  for (const PixelFormatInfo& from : pixelFormats()) {
    for (const PixelFormat to : outputFormats()) {
      tryPair(random, from.format, to, maxWidth, check);
    }
  }
}

/// Checks every sample of a few conversions, and hashes them. The pictures depend on the pair alone.
std::string hashOfPair(PixelFormat from, PixelFormat to) {
  Random random(detail::stableHash(describe(to).name, detail::stableHash(describe(from).name, 0)));
  std::uint64_t hash = 0;
  for (const std::size_t maxWidth : {5U, 40U, 300U}) {
    tryPair(random, from, to, maxWidth,
            [&](const Picture& source, PixelFormat format, ColourTags tags, ChromaFilter filter) {
              const Picture result = converted(source, format, tags, filter);
              requireConverted(result, source, filter);
              hash =
                  detail::stableHash({reinterpret_cast<const char*>(result.bytes.data()), result.bytes.size()}, hash);
            });
  }
  return fmt::format("{:06x}", hash >> 40U);
}

TEST_CASE("every format converts to every other within rounding, and to the same bits on every backend") {
  std::istringstream pinned(
#include "pair_hashes.inc"
  );
  for (const PixelFormatInfo& from : pixelFormats()) {
    std::string line;
    std::getline(pinned >> std::ws, line);
    std::istringstream hashes(line.substr(line.find(' ') + 1));
    std::string row(from.name);
    std::string changed;
    for (const PixelFormat to : outputFormats()) {
      const std::string hash = hashOfPair(from.format, to);
      std::string expected;
      hashes >> expected;
      row += " " + hash;
      changed += hash != expected ? fmt::format(" {}", describe(to).name) : "";
    }
    CHECK_MESSAGE(changed.empty(), from.name, " gives other bits in", changed, "; its row is now:\n", row);
  }
}

TEST_CASE("every pair converts between planes at any alignment and in any storage, and writes nothing else") {
  const std::array<std::vector<Storage>, 4> mixes{{{Storage::Buffer},
                                                   {Storage::Surface},
                                                   {Storage::Buffer2D, Storage::Surface},
                                                   {kStorages.begin(), kStorages.end()}}};
  Random random(81);
  for (const std::size_t maxWidth : {24U, 150U}) {
    forEveryPair(random, maxWidth, [&](const Picture& source, PixelFormat to, ColourTags tags, ChromaFilter filter) {
      const PlacedFrame src(source.spec, mixes[random.between(0, 3)], random);
      PlacedFrame dst({to, source.spec.width, source.spec.height, tags}, mixes[random.between(0, 3)], random);
      REQUIRE_OK(memcpyBlocking(src.frame(), upload(source)));
      REQUIRE_OK(convert(dst.frame(), src.frame(), Stream::getDefault(), filter));
      requireConverted(download(dst.frame()), source, filter);
      dst.requireGuardsIntact();
    });
  }
}

TEST_CASE("formats have the layouts that the fast builds are listed under") {
  const UniqueFrame dst = take(uniqueFrame({GBRP, 4, 4}, "any"));
  for (const auto& [format, layout] :
       std::to_array<std::pair<PixelFormat, int>>({{NV21, detail::kNv12},
                                                   {YV12, detail::kI420},
                                                   {UYVY, detail::kYuy2},
                                                   {P016, detail::kP010},
                                                   {BGR, detail::kRgb},
                                                   {BGRA, detail::kRgba},
                                                   {RGBA64, detail::kRgba64},
                                                   {Gray8, kernels::Bytes},
                                                   {BayerBGGR, kernels::BayerColourFirst},
                                                   {BayerGRBG, kernels::BayerGreenFirst}})) {
    const UniqueFrame src = take(uniqueFrame({format, 4, 4}, "listed"));
    CHECK(
        detail::ConversionPlan(detail::Access::ref(dst.borrow()), detail::Access::ref(src.borrow()), {}).src.layout() ==
        layout);
  }
}

TEST_CASE("the fastest kernels give the same bits as the general one") {
  Random random(87);
  const std::array formats{NV12, YV12, UYVY, P010, RGB, BGR, RGBA, BGRA, RGBA64, Gray8, BayerRGGB, BayerGBRG};
  for (const PixelFormat from : formats) {
    for (const PixelFormat to : std::span(formats).first(10)) {
      const Picture source =
          randomPicture({from, 4 * random.between(3, 9), random.between(9, 12), randomTags(random)}, random);
      const FrameSpec spec{to, source.spec.width, source.spec.height, randomTags(random)};
      // One byte off any alignment.
      const auto memory = take(uniqueBuffer<std::byte>(spec.packedBytes() + 1, "askew"));
      const Frame askew = take(Frame::wrap(spec, memory->createSubBuffer(1)));
      const UniqueFrame src = upload(source);
      const detail::ConversionPlan plan(detail::Access::ref(askew), detail::Access::ref(src.borrow()), {});
      detail::Encoder encoder = take(detail::Encoder::open(Stream::getDefault()));
      REQUIRE_OK(detail::convertByKernel(encoder, plan));
      INFO(describe(from).name, " to ", describe(to).name);
      REQUIRE_BYTES(converted(source, to, spec.colour).bytes, download(askew).bytes);
    }
  }
}

TEST_CASE("RGBA surfaces convert from and to every format, without allocating") {
  Random random(82);
  const auto check = [&](PixelFormat from, FrameStorage fromStorage, PixelFormat to, FrameStorage toStorage) {
    const Picture source = randomPicture({from, 38, 5, randomTags(random)}, random);
    const UniqueFrame src = upload(source, fromStorage);
    const UniqueFrame dst = take(uniqueFrame({to, 38, 5}, "converted", toStorage));
    REQUIRE_OK(MemoryPool::ofDevice().trim());
    const std::size_t before = take(MemoryPool::ofDevice().statistics()).driverAllocations;
    REQUIRE_OK(convert(dst, src, Stream::getDefault()));
    CHECK(take(MemoryPool::ofDevice().statistics()).driverAllocations == before);
    requireConverted(download(dst), source);
  };
  for (const PixelFormat format : outputFormats()) {
    check(format, FrameStorage::Pitched, RGBA, FrameStorage::Surfaces);
    check(BGRA, FrameStorage::Surfaces, format, FrameStorage::Pitched);
  }
}

TEST_CASE("5x3, 1x1 and 321x241 work in every subsampled format") {
  Random random(83);
  CHECK(FrameSpec{NV12, 5, 3}.packedBytes() == 27);
  for (const PixelFormat format : outputFormats()) {
    for (const auto& [width, height] : {std::pair(5U, 3U), std::pair(1U, 1U), std::pair(321U, 241U)}) {
      if (chromaOf(format).x == 2) {
        const Picture yuv = randomPicture({format, width, height}, random);
        const Picture rgb = randomPicture({RGB, width, height}, random);
        requireConverted(converted(yuv, RGBA), yuv);
        requireConverted(converted(rgb, format), rgb);
      }
    }
  }
}

TEST_CASE("known YUV values give known colours") {
  using enum ColourMatrix;
  using enum ColourRange;
  struct Known {
    PixelFormat format;
    ColourTags tags;
    std::array<double, 3> yuv;
    std::array<int, 3> rgb;
  };
  for (const auto& [format, tags, yuv, rgb] :
       std::to_array<Known>({{NV12, {BT601, Limited}, {120, 100, 170}, {188, 98, 65}},
                             {NV12, {BT601, Full}, {120, 100, 170}, {179, 100, 70}},
                             {NV12, {BT709, Limited}, {120, 100, 170}, {196, 105, 62}},
                             {NV12, {BT709, Full}, {120, 100, 170}, {186, 106, 68}},
                             {P010, {BT2020, Limited}, {500, 400, 600}, {164, 118, 67}},
                             {P010, {BT2020, Full}, {500, 400, 600}, {157, 117, 72}}})) {
    const Picture result = converted(solid({format, 4, 2, tags}, yuv), RGB);
    for (std::size_t index = 0; index < result.bytes.size(); ++index) {
      CHECK(std::abs(result.bytes[index] - rgb[index % 3]) <= 1);
    }
  }
}

TEST_CASE("solid red has each sample in its own place") {
  const ColourTags tags{ColourMatrix::BT601, ColourRange::Limited};
  for (const PixelFormat order : {RGB, BGR}) {
    Picture red({order, 2, 2});
    red.bytes = order == RGB ? Bytes{255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0}
                             : Bytes{0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255};
    REQUIRE_BYTES(converted(red, I420, tags).bytes, Bytes{81, 81, 81, 81, 90, 240});
    REQUIRE_BYTES(converted(red, YV12, tags).bytes, Bytes{81, 81, 81, 81, 240, 90});
    REQUIRE_BYTES(converted(red, NV12, tags).bytes, Bytes{81, 81, 81, 81, 90, 240});
    REQUIRE_BYTES(converted(red, NV21, tags).bytes, Bytes{81, 81, 81, 81, 240, 90});
    REQUIRE_BYTES(converted(red, YUY2, tags).bytes, Bytes{81, 90, 81, 240, 81, 90, 81, 240});
    REQUIRE_BYTES(converted(red, UYVY, tags).bytes, Bytes{90, 81, 240, 81, 90, 81, 240, 81});
  }
}

TEST_CASE("black and white are exact between all formats") {
  Random random(84);
  for (const PixelFormat from : outputFormats()) {
    for (const float shade : {0.0F, 1.0F}) {
      const UniqueFrame src = take(uniqueFrame({from, 4, 2, randomTags(random)}, "shade"));
      REQUIRE_OK(fillBlocking(src, {shade, shade, shade}));
      const Picture source = download(src);
      for (const PixelFormat to : outputFormats()) {
        INFO(describe(from).name, " to ", describe(to).name);
        const auto value = double{shade};
        requireColours(converted(source, to, randomTags(random)), std::vector(8, Pixel{value, value, value, 1}), 1e-9,
                       {});
      }
    }
  }
  REQUIRE_BYTES(converted(solid({NV12, 1, 1}, {235, 128, 128}), RGB).bytes, Bytes{255, 255, 255});
  REQUIRE_BYTES(converted(solid({NV12, 1, 1}, {16, 128, 128}), RGB).bytes, Bytes{0, 0, 0});
}

TEST_CASE("padding, and the low bits of P010, do not reach a converted frame") {
  Random random(85);
  const Picture source = randomPicture({NV12, 1920, 1080}, random);
  const UniqueBuffer<std::uint8_t> luma = upload(Bytes(2048 * 1080, 0xEE));
  const UniqueBuffer<std::uint8_t> chroma = upload(Bytes(1920 * 540, 0xEE));
  const Frame padded = take(Frame::wrapPlanes(source.spec, pitched(luma.borrow(), {2048, 1080}), chroma));
  const UniqueFrame dst = take(uniqueFrame({RGBA, 1920, 1080}, "from padded"));
  REQUIRE_OK(memcpyBlocking(padded, upload(source)));
  REQUIRE_OK(convert(dst, padded, Stream::getDefault(), ChromaFilter::Bilinear));
  REQUIRE_BYTES(download(dst).bytes, converted(source, RGBA, {}, ChromaFilter::Bilinear).bytes);

  const Picture clean = randomPicture({P010, 8, 2}, random);
  Picture noisy = clean;
  for (std::size_t index = 0; index < noisy.bytes.size(); index += 2) {
    noisy.bytes[index] |= 0x3FU;
  }
  requireConverted(converted(noisy, RGBA64), clean);
}

TEST_CASE("a processor uses frames in host memory where they lie, and a GPU takes them through its pool") {
  Random random(88);
  const Picture source = randomPicture({NV12, 38, 6}, random);
  const ConstFrame src = take(ConstFrame::wrap(source.spec, source.bytes));
  Picture result({RGB, 38, 6});
  Picture resized(result.spec);
  const std::size_t before = take(MemoryPool::ofDevice().statistics()).allocations;
  REQUIRE_OK(convert(take(Frame::wrap(result.spec, result.bytes)), src, Stream::getDefault()));
  REQUIRE_OK(resize(take(Frame::wrap(resized.spec, resized.bytes)), src, Stream::getDefault()));
  REQUIRE_OK(Stream::getDefault().synchronize());
  CHECK((take(MemoryPool::ofDevice().statistics()).allocations == before) == backend::kRunsOnHost);
  requireConverted(result, source);
  requireConverted(resized, source);
}

TEST_CASE("three frames converted one after another stay three") {
  Random random(86);
  const UniqueFrame src = take(uniqueFrame({NV12, 64, 32}, "camera"));
  std::vector<Picture> sources;
  std::vector<Picture> results(3, Picture({RGBA, 64, 32}));
  for (Picture& result : results) {
    REQUIRE_OK(memcpyBlocking(src, upload(sources.emplace_back(randomPicture(src->spec(), random)))));
    REQUIRE_OK(convert(take(Frame::wrap(result.spec, result.bytes)), src, Stream::getDefault()));
  }
  REQUIRE_OK(Stream::getDefault().synchronize());
  for (std::size_t index = 0; index < results.size(); ++index) {
    requireConverted(results[index], sources[index]);
  }
}

TEST_CASE("a bad conversion is refused with its cause") {
  const Stream stream = Stream::getDefault();
  const UniqueFrame camera = take(uniqueFrame({NV12, 8, 4}, "camera"));
  const UniqueFrame small = take(uniqueFrame({RGBA, 8, 1}, "small"));
  const UniqueFrame bayer = take(uniqueFrame({BayerRGGB, 8, 4}, "sensor"));
  CHECK_REFUSED(convert(small, camera, stream), "convert", "8x1 rgba", "8x4 nv12");
  CHECK_FAILS(convert(bayer, camera, stream), UnsupportedAction, "bayer_rggb8", "input only");
  CHECK_REFUSED(convert(small, bayer->crop({0, 0, 8, 1}), stream), "at least 2x2");
  CHECK_REFUSED(convert(take(Frame::wrap({Gray8, 8, 4}, camera->pitchedPlane(0))), camera, stream), "'camera'",
                "overlap");
  CHECK_REFUSED(convert(Frame(), camera, stream), "the destination", "never allocated");
  CHECK_REFUSED(convert(camera, bayer->tagged({static_cast<ColourMatrix>(9)}), stream), "the source", "colour tags");
  REQUIRE_OK(convert(small->crop({0, 0, 0, 1}), bayer->crop({0, 0, 0, 1}), stream));
  REQUIRE_OK(convert(small->crop({0, 0, 0, 0}), camera->crop({2, 2, 0, 0}), stream));
}

}  // namespace
}  // namespace ferry::test
