#include <limits>

#include <ferry/backend/image.hpp>

#include "support/frames.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

Picture solid(const FrameSpec& spec, std::array<double, 3> levels) {
  return pictureOf(spec,
                   [&](std::size_t component, std::size_t /*x*/, std::size_t /*y*/) { return levels[component]; });
}

template <typename T>
std::vector<T> convertedNumbers(const std::vector<float>& numbers, const FrameSpec& from, PixelFormat to) {
  const FrameSpec spec{to, from.width, from.height};
  std::vector<T> result(spec.packedBytes() / sizeof(T));
  REQUIRE_OK(convert(take(Frame::wrap(spec, result)), take(ConstFrame::wrap(from, numbers)), Stream::getDefault()));
  REQUIRE_OK(Stream::getDefault().synchronize());
  return result;
}

TEST_CASE("floats convert to floats of any value, each on its own, and to levels clamped") {
  using Limits = std::numeric_limits<float>;
  const std::array pixel{Limits::infinity(), -5.0F, 0.123456789F, 100.0F};
  for (const std::size_t side : {1U, 40U}) {
    const FrameSpec spec{RGBAF32, side, side};
    const auto repeated = [&]<typename T>(std::initializer_list<T> each) {
      std::vector<T> all;
      while (all.size() < side * side * each.size()) {
        all.insert(all.end(), each);
      }
      return all;
    };
    const std::vector floats = repeated({pixel[0], pixel[1], pixel[2], pixel[3]});
    CHECK(convertedNumbers<float>(floats, spec, RGBF32) == repeated({pixel[0], pixel[1], pixel[2]}));
    CHECK(convertedNumbers<std::uint16_t>(floats, spec, RGBAF16) ==
          repeated(std::initializer_list<std::uint16_t>{0x7C00, 0xC500, 0x2FE7, 0x5640}));
    CHECK(convertedNumbers<std::uint8_t>(floats, spec, RGBA) ==
          repeated(std::initializer_list<std::uint8_t>{255, 0, 31, 255}));
    CHECK(convertedNumbers<float>(repeated({-7.5F}), {GrayF32, side, side}, RGBAF32) ==
          repeated({-7.5F, -7.5F, -7.5F, 1.0F}));
    CHECK(convertedNumbers<std::uint8_t>(repeated({Limits::quiet_NaN(), 1.0F, -Limits::quiet_NaN()}),
                                         {RGBF32, side, side},
                                         RGB) == repeated(std::initializer_list<std::uint8_t>{0, 255, 0}));
  }
}

TEST_CASE("padding is written with all its bits set, and v210's spare bits are clear") {
  Random random(89);
  for (const std::size_t side : {2U, 48U}) {
    const Picture transparent = pictureOf({RGBA, side, side}, [](auto...) { return 0; });
    for (const auto& [format, word] : {std::pair(RGB0, 0xFF000000U), std::pair(X2RGB10, 0xC0000000U)}) {
      const UniqueFrame dst = upload(converted(transparent, format));
      CHECK(download<std::uint32_t>(dst->pitchedPlane(0), side * side) == std::vector(side * side, word));
    }
    const FrameSpec spec{V210, side, side};
    const auto words = upload(std::vector(spec.packedBytes() / 4, ~0U));
    REQUIRE_OK(convert(take(Frame::wrap(spec, words)), upload(transparent), Stream::getDefault()));
    const std::vector actual = download(words);
    for (std::size_t index = 0; index < actual.size(); ++index) {
      REQUIRE(actual[index] == (index % 2 == 0 ? 512U | 64U << 10U | 512U << 20U : 64U | 512U << 10U | 64U << 20U));
    }
  }
  Picture padded = randomPicture({BGR0, 40, 12}, random);
  std::ranges::fill(padded.bytes, 7);
  CHECK(converted(padded, RGBA).level(3, 20, 6) == 255);
}

TEST_CASE("a last argument of {} is the nearest filter, as in 0.1, and options default to the bilinear one") {
  Random random(79);
  const Picture source = randomPicture({NV12, 6, 4}, random);
  const UniqueFrame dst = take(uniqueFrame({RGB, 6, 4}, "converted"));
  REQUIRE_OK(convert(dst, upload(source), Stream::getDefault(), {}));
  requireConverted(download(dst), source);
  REQUIRE_OK(convert(dst, upload(source), Stream::getDefault(), ConvertOptions{}));
  requireConverted(download(dst), source, {ChromaFilter::Bilinear});
  REQUIRE_OK(convert(dst, upload(source), Stream::getDefault(), {.chroma = ChromaFilter::Nearest}));
  requireConverted(download(dst), source);
}

TEST_CASE("RGBA surfaces convert from every format, and to all but v210, without allocating") {
  Random random(82);
  const auto check = [&](PixelFormat from, FrameStorage fromStorage, PixelFormat to, FrameStorage toStorage) {
    const Picture source = randomPicture({from, 38, 7, randomTags(random)}, random);
    const UniqueFrame src = upload(source, fromStorage);
    const UniqueFrame dst = take(uniqueFrame({to, 38, 7}, "converted", toStorage));
    REQUIRE_OK(MemoryPool::ofDevice().trim());
    const std::size_t before = take(MemoryPool::ofDevice().statistics()).driverAllocations;
    REQUIRE_OK(convert(dst, src, Stream::getDefault()));
    CHECK(take(MemoryPool::ofDevice().statistics()).driverAllocations == before);
    requireConverted(download(dst), source);
  };
  for (const PixelFormat format : outputFormats()) {
    check(format, FrameStorage::Pitched, RGBA, FrameStorage::Surfaces);
    if (format != V210) {
      check(BGRA, FrameStorage::Surfaces, format, FrameStorage::Pitched);
    }
  }
  check(BayerGBRG, FrameStorage::Pitched, BGRA, FrameStorage::Surfaces);
}

TEST_CASE("5x3, 1x1 and 81x41 work in every subsampled format") {
  Random random(83);
  CHECK(FrameSpec{NV12, 5, 3}.packedBytes() == 27);
  for (const PixelFormat format : outputFormats()) {
    for (const auto& [width, height] : {std::pair(5U, 3U), std::pair(1U, 1U), std::pair(81U, 41U)}) {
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
  REQUIRE_BYTES(download(dst).bytes, converted(source, RGBA, {}, {ChromaFilter::Bilinear}).bytes);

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

TEST_CASE("a conversion from ordinary host memory cannot be recorded") {
  const Picture source({NV12, 38, 6});
  const ConstFrame src = take(ConstFrame::wrap(source.spec, source.bytes));
  const UniqueFrame dst = take(uniqueFrame({RGB, 38, 6}, "converted"));
  const UniqueStream stream = take(UniqueStream::create());
  CHECK_FAILS(Recording::record([&] { return convert(dst, src, stream); }), UnsupportedAction, "ordinary host memory");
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
