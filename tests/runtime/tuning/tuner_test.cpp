#include <ferry/launch.hpp>

#include "runtime/tuning/tuner.hpp"
#include "runtime/tuning/tuning.kernel.h"
#include "support/test.hpp"

namespace ferry::test {
namespace {

constexpr std::size_t kWidth = 70;
constexpr std::size_t kHeight = 40;
constexpr std::size_t kCells = kWidth * kHeight;
constexpr int kFarOutside = 1 << 29;

struct Advancing {
  Advancing() {
    TuningCache::clear();
    REQUIRE_OK(fillBlocking(counters, 1));
    REQUIRE_OK(memsetToZeroBlocking(marks));
  }
  Advancing(const Advancing&) = delete;
  Advancing& operator=(const Advancing&) = delete;
  ~Advancing() { TuningCache::clear(); }

  Status run(const Range& range) {
    return launch<kernels::advance>(range, stream, constant<2>, counters, table, marks);
  }

  void checkHolds(int counter, std::uint8_t mark) {
    CHECK(download<int>(counters, kCells) == std::vector(kCells, counter));
    REQUIRE_BYTES(download(marks, kCells), Bytes(kCells, mark));
  }

  Stream stream = Stream::getDefault();
  UniqueBuffer2D counters = take(uniqueBuffer2D(kWidth * sizeof(int), kHeight, "counters"));
  UniqueBuffer<int> table = upload(std::vector{0, 0, kFarOutside});
  Surface marks = take(Surface::allocate(kWidth, kHeight, TexelFormat::R8, "marks"));
};

TEST_CASE_FIXTURE(Advancing, "tuning leaves the caller's data alone, and changes no result") {
  const TuningResult result =
      take(tune<kernels::advance>({kWidth, kHeight}, stream, constant<2>, counters, table, marks));
  CHECK(result.kernel == "advance<2>");
  CHECK(result.untuned.group == GroupShape{16, 16});
  CHECK(TuningCache::size() == 1);
  checkHolds(1, 0);
  REQUIRE_OK(run({kWidth, kHeight}));
  checkHolds(kFarOutside, 255);
}

TEST_CASE("the tuner takes the fastest shape, but keeps the untuned one against a gain that may be noise") {
  const auto chosenWidth = [](double untuned, double second, double third) {
    const std::array timed{TimedShape{{16, 16}, Microseconds(untuned)}, TimedShape{{32, 8}, Microseconds(second)},
                           TimedShape{{64, 4}, Microseconds(third)}};
    return detail::chooseShape(timed).group.x;
  };
  CHECK(chosenWidth(100, 90, 80) == 64);
  CHECK(chosenWidth(100, 80, 90) == 32);
  CHECK(chosenWidth(100, 98, 150) == 16);
  CHECK(chosenWidth(100, 96, 150) == 32);
}

TEST_CASE_FIXTURE(Advancing, "tuneDuring runs the work once, and tunes each size class once") {
  const auto tunedBy = [&](const Range& range) {
    REQUIRE_OK(fillBlocking(counters, 1));
    return take(tuneDuring([&] { return run(range); })).size();
  };
  CHECK(tunedBy({kWidth, kHeight}) == 1);
  checkHolds(kFarOutside, 255);
  CHECK(tunedBy({65, 33}) == 0);
  CHECK(tunedBy({64, 33}) == 1);
  CHECK(tunedBy({0, 33}) == 0);
}

TEST_CASE_FIXTURE(Advancing, "Ferry's own kernels are tuned too") {
  const std::vector results =
      take(tuneDuring([&] { return memsetAsync(marks.view({1, 0, kWidth - 1, kHeight}), 9, stream); }));
  REQUIRE(results.size() == 1);
  CHECK(results.front().kernel.starts_with("fill"));
  REQUIRE_BYTES(download(marks.view({0, kHeight - 1, 3, 1}), 3), Bytes{0, 9, 9});
}

TEST_CASE_FIXTURE(Advancing, "work still runs when there is no room to tune it") {
  const MemoryPool pool = MemoryPool::ofDevice();
  REQUIRE_OK(pool.trim());
  REQUIRE_OK(pool.setCap(take(pool.statistics()).reservedBytes));
  const PotentialValue results = tuneDuring([&] { return run({kWidth, kHeight}); });
  REQUIRE_OK(pool.resetCap());
  CHECK_FAILS(take(results).at(0).failure, OutOfResources, "cap");
  checkHolds(kFarOutside, 255);
}

TEST_CASE_FIXTURE(Advancing, "a kernel takes a view of a whole surface, and a struct named like another file's") {
  REQUIRE_OK(launch<kernels::writeSetting>(1, stream, marks.view(), kernels::Settings{42}));
  REQUIRE_BYTES(download(marks.view({0, 0, 2, 1}), 2), Bytes{42, 0});
  CHECK_REFUSED(launch<kernels::writeSetting>(1, stream, marks.view({0, 0, 2, 1}), kernels::Settings{}),
                "whole Surface", "'marks'");
}

TEST_CASE_FIXTURE(Advancing, "tuning checks what a launch checks") {
  table.reset();
  CHECK_REFUSED(tune<kernels::advance>(1, stream, 2, counters, table, marks), "tune advance", "argument 3");
  CHECK_REFUSED(tuneDuring([&] { return run(1); }), "launch advance");
  CHECK_REFUSED(tuneDuring({}), "empty");
}

}  // namespace
}  // namespace ferry::test
