#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include <ferry/launch.hpp>

#include "groups.kernel.h"
#include "support/test.hpp"

namespace ferry::test {
namespace {

constexpr std::array kGroupShapes{GroupShape{1, 1}, GroupShape{5, 3}, GroupShape{32, 8}, GroupShape{256, 1}};

std::vector<int> randomInts(std::size_t count) {
  Random random(count);
  std::vector<int> values(count);
  std::ranges::generate(values, [&] { return static_cast<int>(random.next()); });
  return values;
}

template <typename To>
std::vector<To> mapped(std::span<const int> values, To factor = 1) {
  std::vector<To> results;
  for (const int value : values) {
    results.push_back(static_cast<To>(value) * factor);
  }
  return results;
}

template <typename T>
T sumOf(const std::vector<T>& values) {
  return std::accumulate(values.begin(), values.end(), T{});
}

/// The order that the manual gives.
float sumBySixteens(std::span<const float> values) {
  std::array<float, 16> partial{};
  for (std::size_t index = 0; index < values.size(); ++index) {
    partial[index % partial.size()] += values[index];
  }
  return std::accumulate(partial.begin(), partial.end(), 0.0F);
}

TEST_CASE("every item of every group runs, and knows its place") {
  for (const GroupShape shape : kGroupShapes) {
    const int countX = (37 + shape.x - 1) / shape.x;
    const int countY = (9 + shape.y - 1) / shape.y;
    const int width = countX * shape.x;
    const int height = countY * shape.y;
    const auto reports = upload(std::vector<kernels::ItemReport>(2 * std::size_t(width) * std::size_t(height)));
    REQUIRE_OK(launch<kernels::reportItems>(Range(37, 9, 2).grouped(shape), Stream::getDefault(), reports));
    int at = 0;
    for (const kernels::ItemReport& report : download(reports)) {
      const int x = at % width;
      const int y = at / width % height;
      const int z = at++ / width / height;
      const std::array expected{
          x,           y,           z,      x % shape.x, y % shape.y, y % shape.y * shape.x + x % shape.x,
          x / shape.x, y / shape.y, countX, countY};
      REQUIRE(std::bit_cast<std::array<int, 10>>(report) == expected);
    }
  }
}

TEST_CASE("phases share the group's memory, also in a loop and in a recording") {
  const Stream stream = Stream::getDefault();
  for (const int width : {1, 37, 256}) {
    std::vector<int> values = randomInts(1000);
    std::ranges::for_each(values, [](int& value) { value %= 100; });
    const auto sums = upload(values);
    const auto run = [&] { return launch<kernels::sumRunning>(Range(1000).grouped({width, 1}), stream, sums, 1000); };
    REQUIRE_OK(run());
    REQUIRE_OK(take(Recording::record(run)).replay(stream));
    for (int round = 0; round < 2; ++round) {
      for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] += static_cast<int>(index) % width > 0 ? values[index - 1] : 0;
      }
    }
    CHECK(download(sums) == values);
  }
}

TEST_CASE("a group sums its items' numbers, and finds the least and the greatest") {
  for (const GroupShape shape : kGroupShapes) {
    const auto items = static_cast<std::size_t>(shape.x) * static_cast<std::size_t>(shape.y);
    const std::vector<int> ints = randomInts(3 * items);
    std::vector<float> floats = mapped(ints, 1e-3F);
    floats[2 * items] = std::numeric_limits<float>::quiet_NaN();
    const auto results = upload(std::vector<kernels::Combined>(3));
    const auto intsOnDevice = upload(ints);
    const auto floatsOnDevice = upload(floats);
    REQUIRE_OK(launch<kernels::combineItems>(Range(3 * shape.x).grouped(shape), Stream::getDefault(), results,
                                             intsOnDevice, floatsOnDevice));
    for (std::size_t group = 0; const kernels::Combined& got : download(results)) {
      const auto own = std::span(ints).subspan(group * items, items);
      const auto ownFloats = std::span(floats).subspan(group * items, items);
      CHECK(got.longSum == sumOf(mapped(own, 4099L)));
      CHECK(got.longMin == std::ranges::min(own) * 4099L);
      CHECK(got.ulongMax == std::ranges::max(mapped(own, 4099UL)));
      CHECK(static_cast<unsigned>(got.intSum) == sumOf(mapped<unsigned>(own)));
      CHECK(got.intMin == std::ranges::min(own));
      CHECK(got.aboveMin == std::ssize(own) - std::ranges::count(own, got.intMin));
      CHECK(got.intMax == std::ranges::max(own));
      CHECK(got.uintMin == std::ranges::min(mapped<unsigned>(own)));
      const auto numbers = ownFloats.subspan(group == 2 ? 1 : 0);
      CHECK((group++ == 2 ? std::isnan(got.floatSum) : got.floatSum == sumBySixteens(ownFloats)));
      CHECK((numbers.empty() ? std::isnan(got.floatMin) : got.floatMin == std::ranges::min(numbers)));
      CHECK((numbers.empty() ? std::isnan(got.floatMax) : got.floatMax == std::ranges::max(numbers)));
    }
  }
}

template <auto Kernel>
void checkAtomics(const Range& range) {
  constexpr int kMost = std::numeric_limits<int>::max();
  const std::vector<int> values = randomInts(static_cast<std::size_t>(range.x * range.y));
  const auto counters = upload(std::vector<kernels::Counters>{{0, 0, 0, kMost, -kMost, -1, -1, 0, ~0U, 0, 0, 0}});
  const auto replies = upload(std::vector<kernels::Replies>(values.size()));
  const auto valuesOnDevice = upload(values);
  REQUIRE_OK(launch<Kernel>(range, Stream::getDefault(), counters, replies, valuesOnDevice));

  const kernels::Counters got = download(counters).front();
  const std::vector<unsigned> unsignedValues = mapped<unsigned>(values);
  CHECK(got.longSum == sumOf(mapped(values, 4099L)));
  CHECK(got.ulongSum == std::accumulate(unsignedValues.begin(), unsignedValues.end(), 0UL));
  CHECK(static_cast<unsigned>(got.intSum) == sumOf(unsignedValues));
  CHECK(got.intMin == std::ranges::min(values));
  CHECK(got.intMax == std::ranges::max(values));
  CHECK(got.uintMin == std::ranges::min(unsignedValues));
  CHECK(got.uintMax == std::ranges::max(unsignedValues));

  // In whatever order the items came, each of these lists has every number from 0 to their count once.
  std::vector<int> tickets{static_cast<int>(got.tickets)};
  std::vector<int> floatTickets{static_cast<int>(got.floatSum * 2)};
  std::vector<int> predecessors{got.last + 1};
  for (int item = 0; const kernels::Replies& reply : download(replies)) {
    tickets.push_back(static_cast<int>(reply.ticket));
    floatTickets.push_back(static_cast<int>(reply.floatTicket * 2));
    predecessors.push_back(reply.previous + 1);
    REQUIRE(reply.ownerFound == (item++ == got.owner ? -1 : got.owner));
  }
  std::vector<int> everyNumber(tickets.size());
  std::iota(everyNumber.begin(), everyNumber.end(), 0);
  for (std::vector<int>* list : {&tickets, &floatTickets, &predecessors}) {
    std::ranges::sort(*list);
    CHECK(*list == everyNumber);
  }
}

TEST_CASE("atomics on a buffer lose no item") { checkAtomics<kernels::countInBuffer>(20000); }

TEST_CASE("atomics on a group's memory lose no item") {
  checkAtomics<kernels::countInGroup>(Range(32, 8).grouped({32, 8}));
}

TEST_CASE("a kernel knows its backend") {
  const auto answers = upload(std::vector<int>(3));
  REQUIRE_OK(launch<kernels::nameBackend>(1, Stream::getDefault(), answers));
  CHECK(download(answers) ==
        std::vector<int>{kBackendName[1], kBackendName[0], take(Device{}.info()).capabilities.gpu ? 1 : 0});
}

TEST_CASE("a kernel that takes a Group is refused a range without a good shape") {
  const auto reports = upload(std::vector<kernels::ItemReport>(1));
  const auto over = [&](const Range& range) {
    return launch<kernels::reportItems>(range, Stream::getDefault(), reports);
  };
  CHECK_REFUSED(over(1), "reportItems", "takes a Group", "grouped");
  CHECK_REFUSED(over(Range(1).grouped({32, 16})), "32x16", "256");
  CHECK_REFUSED(over(Range(1).grouped({32, 0})), "32x0");
  CHECK_REFUSED(over(Range(std::numeric_limits<int>::max()).grouped({2, 1})), "whole groups", "2147483647");
  REQUIRE_OK(over(Range(0).grouped({32, 8})));
}

}  // namespace
}  // namespace ferry::test
