#include <cstdlib>
#include <numeric>
#include <set>

#include "runtime/submit/encoder.hpp"
#include "support/regions.hpp"
#include "transfer/raster/program.hpp"

namespace ferry::test {
namespace {

std::vector<std::int32_t> counting(std::size_t count) {
  std::vector<std::int32_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

void requireLikePlainLoops(const RegionList& list, Random& random, std::size_t misalignment) {
  const RasterBench memory(list, random, misalignment);
  REQUIRE_OK(detail::runRaster(memory.job(), Stream::getDefault()));
  memory.requireResult();
}

/// `planes` times: `down` source rows of `across` elements become that many destination rows.
RegionList transposition(std::size_t elementBytes, std::size_t planes, std::size_t down, std::size_t across,
                         std::size_t spareLanes = 0) {
  const std::size_t lanes = down + spareLanes;
  return {elementBytes,
          planes * lanes * across,
          {planes * down * across},
          {{{planes, down, across}, {0, Extents{lanes * across, 1, lanes}}, {0, Extents{down * across, across, 1}}}},
          Bytes(spareLanes > 0 ? elementBytes : 0, 0x5A)};
}

TEST_CASE("a column of a 4x4x4 volume is cut out") {
  const auto volume = upload(counting(64));
  const auto result = upload(std::vector(9, -1));
  const Region column{.size = {3, 3, 1}, .dst = {0, {3, 1, 1}}, .src = {3, {16, 4, 1}}};
  REQUIRE_OK(raster(result, {volume}, {column}).run(Stream::getDefault()));
  CHECK(download(result) == std::vector{3, 7, 11, 19, 23, 27, 35, 39, 43});
}

TEST_CASE("stride 0 broadcasts, a negative stride flips, and empty regions and lists do nothing") {
  const auto source = upload(counting(4));
  const auto result = upload(std::vector(8, -1));
  const auto after = [&](const Raster<std::int32_t>& job) {
    REQUIRE_OK(job.run(Stream::getDefault()));
    return download(result);
  };
  CHECK(after(raster(result, {}, {})) == std::vector(8, -1));
  CHECK(after(raster(result, {source}, {{{0, 9}, {100, {1, 0}}, {100, {1, 1}}}})) == std::vector(8, -1));
  CHECK(after(raster(result, {source}, {{{3}, {0, {1}}, {2, {0}}}, {{4}, {4, {1}}, {3, {-1}}}})) ==
        std::vector{2, 2, 2, -1, 3, 2, 1, 0});
  CHECK(after(raster(result, {source}, {{{4}, {6, {-2}}, {0, {1}}}}).withFill(7)) ==
        std::vector{3, 7, 2, 7, 1, 7, 0, 7});
  CHECK(after(raster(result, {}, {}).withFill(5)) == std::vector(8, 5));
  const auto nothing = upload(counting(0));
  REQUIRE_OK(raster(nothing, {nothing}, {}).withFill(1).run(Stream::getDefault()));
}

TEST_CASE("4 columns by 1,048,561 rows are transposed, and back") {
  Random random(60);
  requireLikePlainLoops(transposition(4, 1, 1'048'561, 4), random, 0);
  requireLikePlainLoops(transposition(4, 1, 4, 1'048'561), random, 0);
}

TEST_CASE("thousands of random region lists equal plain loops") {
  std::set<detail::Method> methods;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    INFO("seed ", seed);
    Random random(seed);
    const RegionList list = randomRegionList(random);
    const RasterBench memory(list, random, seed % 3 == 0 ? 15 : 0);
    const detail::RasterJob job = memory.job();
    REQUIRE_OK(detail::runRaster(job, Stream::getDefault()));
    memory.requireResult();
    for (const detail::Step& step : schedule(fuse(take(checkJob(job)).pieces), optionsFor(job)).steps) {
      methods.insert(step.technique.method);
    }
  }
  CHECK(methods.size() == static_cast<std::size_t>(detail::Method::General) + 1);
}

TEST_CASE("tiled transposes and shuffles of every proportion equal plain loops, as the general kernel does") {
  constexpr std::array<std::size_t, 14> kShortSides{2, 3, 4, 5, 7, 8, 16, 17, 31, 48, 64, 65, 127, 272};
  detail::Encoder encoder = take(detail::Encoder::open(Stream::getDefault()));
  Random random(61);
  for (const std::size_t elementBytes : {1U, 2U, 3U, 4U, 6U, 8U, 12U, 15U, 16U}) {
    for (const std::size_t side : kShortSides) {
      for (const bool aligned : {true, false}) {
        const std::size_t other = (40'000 / side / elementBytes / 16 + 3) * 16 + (aligned ? 0 : 5);
        INFO(side, " by ", other, " elements of ", elementBytes, " bytes");
        for (const RegionList& list :
             {transposition(elementBytes, 2, side, other), transposition(elementBytes, 2, other, side)}) {
          requireLikePlainLoops(list, random, aligned ? 0 : 15);
          const RasterBench memory(list, random, 0);
          const detail::RasterJob job = memory.job();
          detail::ScheduleOptions options = optionsFor(job);
          const detail::Pieces pieces = take(checkJob(job)).pieces;
          const detail::Method method = schedule(pieces, options).steps.at(0).technique.method;
          CHECK((method == detail::Method::Transpose || method == detail::Method::Shuffle));
          options.onlyGeneral = true;
          REQUIRE_OK(enqueueOnce(encoder, job, pieces, options));
          memory.requireResult();
        }
      }
    }
  }
}

TEST_CASE("spare lanes hold the fill value, from planes and from pixels") {
  Random random(62);
  for (const std::size_t elementBytes : {1U, 2U, 3U, 4U, 8U, 16U}) {
    for (const auto& [channels, spare] : {std::pair(1U, 3U), {3U, 1U}, {3U, 5U}, {17U, 7U}, {70U, 2U}}) {
      for (const std::size_t pixels : {7U, 1024U, 3001U}) {
        INFO(channels, " channels of ", elementBytes, " bytes, ", pixels, " pixels");
        RegionList list = transposition(elementBytes, 2, channels, pixels, spare);
        list.fill = random.bytes(elementBytes);
        requireLikePlainLoops(list, random, pixels == 3001 ? 15 : 0);
        list.regions[0].src.strides = Extents{channels * pixels, 1, channels};
        requireLikePlainLoops(list, random, pixels == 3001 ? 15 : 0);
      }
    }
  }
}

TEST_CASE("regions move within one buffer where they are apart") {
  const auto buffer = upload(counting(8));
  REQUIRE_OK(raster(buffer, {buffer}, {{{4}, {0, {2}}, {7, {-2}}}}).run(Stream::getDefault()));
  CHECK(download(buffer) == std::vector{7, 1, 5, 3, 3, 5, 1, 7});
}

TEST_CASE("a bad raster is refused by its region's number, and writes nothing") {
  const Stream stream = Stream::getDefault();
  const auto source = upload(counting(8), "eight");
  const auto result = upload(std::vector(8, -1), "result");
  const Region good{{2}, {0, {1}}, {0, {1}}};
  const auto with = [&](const Region& bad) { return raster(result, {source, result}, {good, bad}).run(stream); };
  CHECK_REFUSED(with({{4}, {5, {1}}, {0, {1}}}), "raster: region 1", "writes elements 5 to 8", "has 8");
  CHECK_REFUSED(with({{4}, {4, {1}}, {2, {-1}}}), "region 1", "reads elements -1 to 2", "source 0");
  CHECK_REFUSED(with({{3}, {4, {1}}, {0, {INT64_MAX}}}), "region 1", "overflow");
  CHECK_REFUSED(with({{SIZE_MAX}, {4, {0}}, {0, {0}}}), "region 1", "overflow");
  CHECK_REFUSED(with({{2}, {4, {0}}, {0, {1}}}), "region 1", "overlaps itself");
  CHECK_REFUSED(with({{2, 3}, {2, {2, 1}}, {0, {3, 1}}}), "region 1", "overlaps itself");
  CHECK_REFUSED(with({{2}, {4, {1}}, {1, {1}}, 1}), "source of region 1", "destination of region 0");
  CHECK_REFUSED(with({{2}, {4, {1}}, {0, {1}}, 2}), "region 1", "source 2", "there are 2");
  CHECK_REFUSED(with({{2, 2}, {4, {1}}, {0, {1, 2}}}), "region 1", "2 sizes, 1 destination strides");
  CHECK_REFUSED(with({{1, 1, 1, 1, 1, 1, 1}}), "region 1", "7 axes");
  // Their sizes add up to the output's, and leave a hole.
  CHECK_REFUSED(
      raster(result, {source}, {{{4}, {0, {1}}, {0, {1}}}, {{4}, {3, {1}}, {4, {1}}}}).withFill(0).run(stream),
      "region 0 and region 1 overlap");
  CHECK_REFUSED(raster(result, {result}, {{{2}, {0, {1}}, {4, {1}}}}).withFill(0).run(stream), "region 0", "fill");

  std::vector host(8, 0);
  const auto bytes = upload(Bytes(8));
  CHECK_REFUSED(raster(result, {host}, {good}).run(stream), "source 0 is host memory");
  CHECK_REFUSED(raster(host, {source}, {good}).run(stream), "the destination is host memory");
  CHECK_REFUSED(raster(result, {bytes}, {good}).run(stream), "1-byte elements", "4-byte");
  CHECK_REFUSED(raster(result, {source->createSubBuffer(9)}, {good}).plan(), "source 0 is a bad view");
  CHECK_REFUSED(raster(result, {source}, {good}).run(Stream{}), "stream");
  CHECK(download(result) == std::vector(8, -1));
}

TEST_CASE("a raster reaches past 4 GiB") {
  constexpr std::size_t kSide = 65'552;
  if (std::getenv("FERRY_TEST_NO_HUGE") != nullptr) {  // NOLINT(concurrency-mt-unsafe)
    skip("FERRY_TEST_NO_HUGE is set");
    return;
  }
  const auto big = uniqueBuffer<std::uint8_t>(kSide * kSide, "big");
  if (big.status().getType() == ErrType::OutOfResources) {
    skip("the device cannot allocate 4 GiB at once");
    return;
  }
  REQUIRE_OK(big);
  const Bytes line = Random(63).bytes(kSide);
  const auto source = upload(line);
  const auto square = tensorView(big.borrow(), {kSide, kSide});
  REQUIRE_OK(broadcast(square, tensorView(source, {kSide})).run(Stream::getDefault()));
  REQUIRE_BYTES(download(big.borrow().createSubBuffer((kSide - 1) * kSide), kSide), line);
  // From the end of one row of the result to the start of the next is more than 4 GiB back.
  const auto few = take(uniqueBuffer<std::uint8_t>(4 * 241, "few"));
  const auto samples = tensorView(big.borrow(), {4, 241}, Placement{0, {2, 272 * kSide}});
  REQUIRE_OK(copyTensor(tensorView(few, {4, 241}), samples).run(Stream::getDefault()));
  REQUIRE_BYTES(download(few->createSubBuffer(241, 241), 241), Bytes(241, line[2]));
  const auto columns = take(uniqueBuffer<std::uint8_t>(48 * kSide, "columns"));
  REQUIRE_OK(transpose(tensorView(columns, {48, kSide}), square.sliced({1, kSide - 48, 48})).run(Stream::getDefault()));
  REQUIRE_BYTES(download(columns->createSubBuffer(47 * kSide), kSide), Bytes(kSide, line.back()));
}

}  // namespace
}  // namespace ferry::test
