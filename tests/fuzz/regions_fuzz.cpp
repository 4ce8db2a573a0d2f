#include <numeric>

#include "fuzz/fuzz.hpp"
#include "support/plain_raster.hpp"

namespace ferry::fuzz {
namespace {

using Element = std::uint16_t;
constexpr std::size_t kElements = 4096;

Region regionFrom(Numbers& numbers) {
  Region region{.dst = {numbers.size()}, .src = {numbers.size()}, .source = numbers.byte() % 3U};
  for (int axis = numbers.byte() % 8; axis > 0; --axis) {
    region.size.push_back(numbers.size());
    region.dst.strides.push_back(numbers.stride());
    region.src.strides.push_back(numbers.stride());
  }
  return region;
}

/// Source 0 is the second half of `memory`, and source 1 is the destination, which is the first.
void runPlainly(const std::vector<Region>& regions, std::vector<Element>& memory) {
  std::vector<bool> written(kElements);
  std::vector<bool> read(kElements);
  for (const Region& region : regions) {
    if (std::ranges::find(region.size, 0) != region.size.end()) {
      continue;
    }
    test::forEachElement(region, [&](std::size_t to, std::size_t from) {
      require(to < kElements && from < kElements && region.source < 2, "what was taken is in bounds");
      read[from] = read[from] || region.source == 1;
      require(!written[to] && !read[to] && (region.source == 0 || !written[from]), "what was taken has no overlap");
      written[to] = true;
      memory[to] = memory[region.source == 1 ? from : kElements + from];
    });
  }
}

}  // namespace

void tryInput(std::string_view input) {
  std::vector<Region> regions;
  for (Numbers numbers(input); !numbers.empty();) {
    regions.push_back(regionFrom(numbers));
  }
  static const Buffer<Element> kMemory = Buffer<Element>::allocate(2 * kElements, "memory").value();
  const Buffer<Element> dst = kMemory.createSubBuffer(0, kElements);
  const PotentialValue<RasterPlan> plan = raster(dst, {kMemory.createSubBuffer(kElements), dst}, regions).plan();
  if (!plan.ok()) {
    require(plan.status().getType() == ErrType::InvalidConfiguration, "a refusal blames the input");
    return;
  }
  std::vector<Element> expected(2 * kElements);
  std::iota(expected.begin(), expected.end(), Element{0});
  std::vector<Element> actual(expected.size());
  require(memcpyBlocking(kMemory, expected).ok() && plan.value().run(Stream::getDefault()).ok() &&
              memcpyBlocking(actual, kMemory).ok(),
          "a plan runs");
  runPlainly(regions, expected);
  require(actual == expected, "the result is that of plain loops");
}

}  // namespace ferry::fuzz
