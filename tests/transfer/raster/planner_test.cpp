// The planner alone: no memory and no device.

#include "support/regions.hpp"
#include "transfer/raster/schedule.hpp"

namespace ferry::test {
namespace {

using detail::Method;
using detail::Schedule;
using detail::Technique;

constexpr std::size_t kPlenty = std::size_t{1} << 40U;

detail::Pieces piecesOf(const std::vector<Region>& regions, std::size_t elementBytes = 1) {
  constexpr std::array kSources{kPlenty, kPlenty};
  return fuse(take(detail::checkRegions({elementBytes, kPlenty, kSources, regions})).pieces);
}

Schedule scheduleOf(const std::vector<Region>& regions, std::size_t elementBytes,
                    detail::ScheduleOptions options = {}) {
  options.alignments.sources.resize(2, detail::kWidestUnit);
  return schedule(piecesOf(regions, elementBytes), options);
}

Technique techniqueOf(const Region& region, std::size_t elementBytes, detail::ByteOffset dstAlignment = 16) {
  return scheduleOf({region}, elementBytes, {{dstAlignment}}).steps.at(0).technique;
}

TEST_CASE("the planner drops unit axes, sorts, turns and merges") {
  const detail::Pieces flat = piecesOf({{{5, 1, 3, 4}, {0, {1, 999, 20, 5}}, {7, {1, -999, 20, 5}}}}, 2);
  CHECK(flat.shapeOf(flat.list.at(0)) == detail::Shape{120});
  const detail::Pieces turned = piecesOf({{{4, 2, 3}, {1030, {-10, 100, 200}}, {0, {1, 50, 100}}}});
  CHECK(turned.list.at(0) == detail::Piece{0, 0, 1000, 3});
  CHECK(turned.shapes.at(0) == detail::Shape{1, {{4, 10, -1}, {6, 100, 50}}});
}

TEST_CASE("the planner fuses a grid of tiles, rows of any length, and channels") {
  std::vector<Region> tiles;
  for (std::size_t tile = 0; tile < 64; ++tile) {
    const std::size_t offset = tile / 8 * 4 * 32 + tile % 8 * 4;
    tiles.push_back({{4, 4}, {offset, {32, 1}}, {offset, {32, 1}}});
  }
  const auto fusedInto = [](const std::vector<Region>& regions) {
    const detail::Pieces pieces = piecesOf(regions);
    REQUIRE(pieces.list.size() == 1);
    return pieces.shapeOf(pieces.list[0]);
  };
  CHECK(fusedInto(tiles) == detail::Shape{1024});
  CHECK(fusedInto({{{5}, {0, {1}}, {9, {1}}}, {{7}, {5, {1}}, {14, {1}}}}) == detail::Shape{12});
  CHECK(fusedInto({{{50}, {0, {2}}, {0, {1}}}, {{50}, {1, {2}}, {64, {1}}}}) ==
        detail::Shape{1, {{2, 1, 64}, {50, 2, 1}}});
  CHECK(piecesOf({{{5}, {0, {1}}, {9, {1}}}, {{7}, {5, {1}}, {14, {1}}, 1}}).list.size() == 2);
}

TEST_CASE("the planner picks a method, and widens elements as far as alignment allows") {
  CHECK(techniqueOf({{9, 2000}, {0, {2000, 1}}, {1, {2000, 1}}}, 1).method == Method::LinearCopy);
  CHECK(techniqueOf({{9, 2000}, {0, {2000, 1}}, {1, {2001, 1}}}, 1).method == Method::PitchedCopy);
  const Region crop{{3, 9, 64}, {0, {576, 64, 1}}, {0, {8000, 80, 1}}};
  CHECK(techniqueOf(crop, 1) == Technique{Method::Rows, 16, true});
  CHECK(techniqueOf(crop, 1, 8) == Technique{Method::Rows, 8, true});
  CHECK(techniqueOf(crop, 1, 1) == Technique{Method::Rows, 1, false});
  const Region transposed{{256, 512}, {0, {1, 256}}, {0, {512, 1}}};
  CHECK(techniqueOf(transposed, 2) == Technique{Method::Transpose, 2, true});
  CHECK(techniqueOf(transposed, 12, 4) == Technique{Method::Transpose, 4, false});
  CHECK(techniqueOf({{3, 4096}, {0, {4096, 1}}, {0, {1, 3}}}, 1) == Technique{Method::Shuffle, 1, true});
  CHECK(techniqueOf({{4096, 4}, {0, {4, 1}}, {0, {1, 4096}}}, 2) == Technique{Method::Shuffle, 2, true});
  CHECK(techniqueOf({{100, 4}, {0, {4, 1}}, {396, {-4, 1}}}, 1) == Technique{Method::Gather, 4});
  CHECK(techniqueOf({{100, 2}, {0, {6, 1}}, {0, {2, 1}}}, 2) == Technique{Method::General, 4});
}

TEST_CASE("the fill is skipped when the regions cover the output, or can pad it") {
  const Region three{{1000, 3}, {0, {4, 1}}, {0, {3, 1}}};
  const Region fourth{{1000}, {3, {4}}, {0, {1}}, 1};
  const auto fills = [](const std::vector<Region>& regions, detail::ByteOffset dstBytes, bool mayPad) {
    return scheduleOf(regions, 1, {.dstBytes = dstBytes, .fillBytes = 1, .mayPad = mayPad}).fillsFirst;
  };
  CHECK(!fills({three, fourth}, 4000, false));
  CHECK(fills({three, fourth}, 4001, true));
  CHECK(fills({three}, 4000, false));
  CHECK(!fills({three}, 4000, true));
  CHECK(fills({three}, 3999, true));
  CHECK(fills({three, {{}, {3}, {0}}}, 4001, true));
}

TEST_CASE("huge pieces are cut to what kernels count, and lose nothing") {
  const Schedule plan = scheduleOf({{{70'000, 70'000}, {0, {1, 70'000}}, {0, {70'000, 1}}}}, 2);
  detail::ByteOffset bytes = 0;
  for (const detail::Piece& piece : plan.steps.at(0).pieces) {
    CHECK(plan.shapes[piece.shape].bytes() <= detail::kMaxPieceBytes);
    bytes += plan.shapes[piece.shape].bytes();
  }
  CHECK(bytes == 9'800'000'000);
  CHECK(plan.steps.size() == 1);
}

TEST_CASE("more regions than the limit are refused") {
  const std::vector<Region> regions(kMaxRegions + 1);
  CHECK_REFUSED(detail::checkRegions({.regions = detail::Regions(regions)}), "1048577 regions", "1048576");
}

}  // namespace
}  // namespace ferry::test
