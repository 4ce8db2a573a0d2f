#include "support/gate.hpp"
#include "support/regions.hpp"

namespace ferry::test {
namespace {

RasterPlan planFor(const RasterBench& memory) {
  return detail::Access::make<RasterPlan>(take(detail::planRaster(memory.job())));
}

/// Shuffled 8x8 tiles of a square of `side` by `side` of them, from `sources` such squares in turn.
RegionList shuffledTiles(std::size_t side, std::size_t sources, Random& random) {
  const std::size_t pitch = 8 * side;
  RegionList list{4, pitch * pitch, std::vector(sources, pitch * pitch)};
  for (std::size_t tile = 0; tile < side * side; ++tile) {
    const std::size_t from = random.between(0, side - 1) * 8 * pitch + random.between(0, side - 1) * 8;
    list.regions.push_back({{8, 8},
                            {tile / side * 8 * pitch + tile % side * 8, Extents{pitch, 1}},
                            {from, Extents{pitch, 1}},
                            tile % sources});
  }
  return list;
}

TEST_CASE("a plan runs again, and on other memory of any alignment") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    INFO("seed ", seed);
    Random random(10'000 + seed);
    const RegionList list = randomRegionList(random);
    const RasterBench own(list, random, seed % 5 == 0 ? 15 : 0);
    const RasterPlan plan = planFor(own);
    REQUIRE_OK(plan.run(Stream::getDefault()));
    own.requireResult();
    for (const std::size_t misalignment : {0U, 15U}) {
      const RasterBench other(list, random, misalignment);
      REQUIRE_OK(plan.run(other.dst(), other.sources(), Stream::getDefault()));
      other.requireResult();
    }
  }
}

TEST_CASE("the launches do not grow with the regions, and a hundred sources work on any memory") {
  Random random(64);
  for (const auto& [side, sources] : {std::pair(4U, 1U), {64U, 3U}, {16U, 100U}}) {
    const RegionList list = shuffledTiles(side, sources, random);
    const RasterBench own(list, random, 0);
    const RasterBench other(list, random, 0);
    const RasterPlan plan = planFor(own);
    CHECK(plan.launchCount() == (kHasDevicePointers ? 1 : (sources + 47) / 48));
    REQUIRE_OK(plan.run(Stream::getDefault()));
    REQUIRE_OK(plan.run(other.dst(), other.sources(), Stream::getDefault()));
    own.requireResult();
    other.requireResult();
  }
}

TEST_CASE("a plan neither waits nor allocates when it runs, and may be dropped while it does") {
  Random random(65);
  const RegionList list = shuffledTiles(16, 2, random);
  const RasterBench memory(list, random, 0);
  const UniqueStream stream = take(UniqueStream::create());
  RasterPlan plan = planFor(memory);
  // A driver may load a kernel, and wait for that, at its first launch.
  const RasterBench first(list, random, 0);
  REQUIRE_OK(plan.run(first.dst(), first.sources(), stream));
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  REQUIRE_OK(MemoryPool::pinned().trim());
  REQUIRE_OK(stream->synchronize());

  Gate gate(stream);
  const auto allocations = [] {
    return take(MemoryPool::ofDevice().statistics()).driverAllocations +
           take(MemoryPool::pinned().statistics()).driverAllocations;
  };
  const std::size_t before = allocations();
  REQUIRE_OK(plan.run(stream));
  CHECK(allocations() == before);
  plan = {};
  CHECK(gate.isHolding());
  gate.open();
  memory.requireResult();
  CHECK_REFUSED(plan.run(stream), "never made");
}

TEST_CASE("each run checks its memory") {
  const Stream stream = Stream::getDefault();
  const auto whole = upload(std::vector{1, 2, 3, 4, 5, 6, 7, 8}, "whole");
  auto source = upload(std::vector(4, 9), "source");
  const Buffer<int> front = whole->createSubBuffer(0, 4);
  const RasterPlan plan = take(raster(front, {source}, {{{2}, {0, {2}}, {0, {2}}}}).plan());
  CHECK_REFUSED(plan.run(whole, {source}, stream), "'whole' has 32 bytes", "16 bytes");
  CHECK_REFUSED(plan.run(front, {source, source}, stream), "2 sources", "1");
  CHECK_REFUSED(plan.run(front, {whole->createSubBuffer(2, 4)}, stream), "source of region 0 overlaps");
  REQUIRE_OK(plan.run(front, {whole->createSubBuffer(1, 4)}, stream));
  CHECK(download(whole) == std::vector{2, 2, 4, 4, 5, 6, 7, 8});
  source.reset();
  CHECK_REFUSED(plan.run(stream), "source 0 'source' was already released");
}

TEST_CASE("a plan says what it does") {
  const auto src = take(uniqueBuffer<float>(128 * 256, "source"));
  const auto dst = take(uniqueBuffer<float>(128 * 256, "result"));
  CHECK(take(transpose(tensorView(dst, {256, 128}), tensorView(src, {128, 256})).plan()).describe() ==
        "transpose: 1 region in 1 launch\ntiled transpose: 131072 bytes in 1 piece of 256 x 128 x 4 bytes, in 4-byte "
        "units\n");
  CHECK(take(raster(dst, {src}, {{{9}, {0, {1}}, {0, {1}}}}).withFill(0).plan()).describe() ==
        "raster: 1 region in 2 launches\nfill: the whole destination\nlinear copy: 36 bytes in 1 piece of 36 bytes\n");
}

}  // namespace
}  // namespace ferry::test
