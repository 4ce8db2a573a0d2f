#include <algorithm>

#include "support/regions.hpp"
#include "transfer/raster/pieces.hpp"

namespace ferry::test {
namespace {

constexpr std::size_t kAmple = std::size_t{1} << 50U;

/// With the source in the destination's memory, or apart from it.
Status overlapOf(const std::vector<Region>& regions, bool inPlace = false) {
  constexpr std::array kSources{kAmple};
  FERRY_TRY_ASSIGN(const detail::CheckedRegions checked, detail::checkRegions({1, kAmple, kSources, regions}));
  return checkAliasing(checked, {inPlace ? std::optional<detail::ByteOffset>(0) : std::nullopt});
}

bool overlapsByCounting(const std::vector<Region>& regions, bool inPlace) {
  std::vector<std::size_t> written;
  std::vector<std::size_t> read;
  for (const Region& region : regions) {
    forEachElement(region, [&](std::size_t to, std::size_t from) {
      written.push_back(to);
      read.push_back(from);
    });
  }
  std::ranges::sort(written);
  return std::ranges::adjacent_find(written) != written.end() ||
         (inPlace &&
          std::ranges::any_of(read, [&](std::size_t at) { return std::ranges::binary_search(written, at); }));
}

/// Gives whether they overlap.
bool requireExactVerdict(const std::vector<Region>& regions, bool inPlace) {
  const Status verdict = overlapOf(regions, inPlace);
  const bool overlaps = overlapsByCounting(regions, inPlace);
  INFO(verdict.toString());
  REQUIRE(verdict.ok() == !overlaps);
  REQUIRE(verdict.toString().find("ruled out") == std::string::npos);
  return overlaps;
}

Region rectangle(std::size_t offset, std::size_t width, std::size_t height, std::size_t pitch) {
  return {{height, width}, {offset, Extents{pitch, 1}}, {0, {0, 0}}};
}

TEST_CASE("overlap is exact for small regions with any strides") {
  Random random(70);
  int overlapping = 0;
  constexpr int kRounds = 20'000;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Region> regions(random.between(1, 3));
    for (Region& region : regions) {
      region = {.dst = {1000 + random.between(0, 60)}, .src = {1000 + random.between(0, 120)}};
      for (std::size_t rank = random.between(0, 3); rank > 0; --rank) {
        region.size.push_back(random.between(1, 5));
        region.dst.strides.push_back(static_cast<std::int64_t>(random.between(0, 60)) - 30);
        region.src.strides.push_back(static_cast<std::int64_t>(random.between(0, 60)) - 30);
      }
    }
    overlapping += requireExactVerdict(regions, round % 2 == 0) ? 1 : 0;
  }
  CHECK(overlapping > kRounds / 5);
  CHECK(overlapping < kRounds * 4 / 5);
}

TEST_CASE("overlap is exact for rectangles of different pitches, however tall") {
  Random random(71);
  for (int round = 0; round < 3000; ++round) {
    const auto any = [&] {
      return rectangle(random.between(0, 3000), random.between(1, 4), random.between(1, 60), random.between(200, 400));
    };
    requireExactVerdict({any(), any()}, false);
  }
  // The second column gains one byte on the first with each row, and so reaches it in its millionth.
  constexpr std::size_t kPitch = 1'000'000;
  const auto columns = [](std::size_t rows) {
    return overlapOf({rectangle(0, 1, 1'000'000'000, kPitch), rectangle(1, 1, rows, kPitch + 1)});
  };
  REQUIRE_OK(columns(kPitch - 1));
  CHECK_REFUSED(columns(kPitch), "region 0 and region 1 overlap");
}

TEST_CASE("one overlap is found among many scattered boxes") {
  Random random(72);
  for (int round = 0; round < 60; ++round) {
    // Boxes in the cells of a grid, in two tensors of different shapes.
    std::vector<Region> regions;
    for (const std::size_t base : {5U, 200'000U}) {
      const std::size_t side = 4 * random.between(5, 9);
      for (std::size_t cell = 0; cell < 125; ++cell) {
        const std::size_t corner = 4 * (cell % 5 + side * (cell / 5 % 5 + side * (cell / 25)));
        regions.push_back({{random.between(1, 4), random.between(1, 4), random.between(1, 4)},
                           {base + corner, Extents{side * side, side, 1}},
                           {0, {0, 0, 0}}});
        std::swap(regions.back(), regions[random.between(0, regions.size() - 1)]);
      }
    }
    REQUIRE(!requireExactVerdict(regions, false));
    regions[random.between(0, regions.size() - 1)].dst.offset += random.between(1, 80);
    requireExactVerdict(regions, false);
  }
}

// A search of all pairs would run out of effort on each of these.
TEST_CASE("100,000 regions are proved apart: tiles, bricks, columns, diagonals and pictures of their own") {
  constexpr std::size_t kCount = 100'000;
  const std::array<Region (*)(std::size_t), 5> layouts{
      [](std::size_t index) { return rectangle(index / 300 * 8 * 2400 + index % 300 * 8, 8, 8, 2400); },
      [](std::size_t index) { return rectangle(index / 300 * 5 * 3001 + index % 300 * (9 + 3001), 9, 5, 3001); },
      [](std::size_t index) { return rectangle(index, 1, 5000, kCount); },
      [](std::size_t index) { return rectangle(index, 1, 5000, kCount + 1); },
      [](std::size_t index) {
        return rectangle(index / 1000 * 1'000'000 + index % 1000, 1, 100, 1000 + index / 1000);
      }};
  Random random(73);
  for (const auto& layout : layouts) {
    std::vector<Region> regions;
    for (std::size_t index = 0; index < kCount; ++index) {
      regions.push_back(layout(index));
      std::swap(regions.back(), regions[random.between(0, index)]);
    }
    REQUIRE_OK(overlapOf(regions));
    regions.push_back(regions[777]);
    CHECK_REFUSED(overlapOf(regions), "region 777 and region 100000 overlap");
  }
}

TEST_CASE("the sides of 8,000 concentric frames are proved apart") {
  constexpr std::size_t kSide = 16'384;
  std::vector<Region> regions;
  for (std::size_t ring = 0; ring < 8000; ++ring) {
    const std::size_t corner = ring * (kSide + 1);
    const std::size_t length = kSide - 2 * ring;
    regions.push_back(rectangle(corner, length, 1, kSide));
    regions.push_back(rectangle(corner + (length - 1) * kSide, length, 1, kSide));
    regions.push_back(rectangle(corner + kSide, 1, length - 2, kSide));
    regions.push_back(rectangle(corner + kSide + length - 1, 1, length - 2, kSide));
  }
  REQUIRE_OK(overlapOf(regions));
}

TEST_CASE("an overlap that is too hard to decide is refused as such") {
  // Pairs of elements that are matched at random, so that every region has a stride of its own.
  Random random(74);
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < 100'000; ++place) {
    places.push_back(place);
    std::swap(places.back(), places[random.between(0, place)]);
  }
  std::vector<Region> regions;
  for (std::size_t pair = 0; pair < places.size(); pair += 2) {
    regions.push_back(rectangle(places[pair], 1, 2, places[pair + 1] - places[pair]));
  }
  CHECK_REFUSED(overlapOf(regions), "region", "cannot be ruled out");
}

}  // namespace
}  // namespace ferry::test
