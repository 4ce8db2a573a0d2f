#include "support/regions.hpp"

#include <algorithm>
#include <numeric>

namespace ferry::test {
namespace {

bool oneIn(Random& random, std::size_t count) { return random.between(1, count) == 1; }

Extents randomOrder(Random& random, std::size_t rank, bool shuffled) {
  Extents order;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    order.push_back(axis);
    std::swap(order[axis], order[shuffled ? random.between(0, axis) : axis]);
  }
  return order;
}

/// Mostly tiny axes, and one or two that span several tiles or are whole chunks.
Extents randomSize(Random& random, std::size_t mostElements) {
  Extents size;
  std::size_t room = mostElements;
  for (std::size_t rank = oneIn(random, 3) ? random.between(0, kMaxAxes) : random.between(2, 3); rank > 0; --rank) {
    const std::array choices{random.between(1, 5), random.between(1, 20), random.between(1, 300),
                             16 * random.between(1, 20), random.between(1, room)};
    const std::size_t length = std::min(choices[random.between(0, rank > 3 ? 0 : choices.size() - 1)], room);
    size.push_back(length);
    room /= length;
  }
  return size;
}

/// Gives the region a source, in a new buffer or at the end of an old one.
void addWithSource(RegionList& list, Region region, Random& random) {
  const std::size_t rank = region.size.size();
  auto [placement, span] =
      randomPlacement(random, region.size, randomOrder(random, rank, !oneIn(random, 4)), oneIn(random, 2));
  if (rank > 0 && oneIn(random, 8)) {
    placement.strides[random.between(0, rank - 1)] = 0;
  }
  if (list.sourceElements.empty() || oneIn(random, 3)) {
    list.sourceElements.push_back(0);
  }
  region.source = random.between(0, list.sourceElements.size() - 1);
  region.src = placement;
  region.src.offset += std::exchange(list.sourceElements[region.source], list.sourceElements[region.source] + span);
  list.regions.push_back(region);
}

/// Cuts the box in two again and again, and leaves out a few parts.
void addParts(RegionList& list, const Region& box, int cuts, bool keepsSource, Random& random) {
  if (cuts == 0 || box.size.empty()) {
    if (oneIn(random, 12)) {
      return;
    }
    keepsSource ? list.regions.push_back(box) : addWithSource(list, box, random);
    return;
  }
  const std::size_t axis = random.between(0, box.size.size() - 1);
  Region first = box;
  Region second = box;
  first.size[axis] = oneIn(random, 2) ? box.size[axis] / 2 : random.between(0, box.size[axis]);
  second.size[axis] -= first.size[axis];
  second.dst.offset += first.size[axis] * static_cast<std::size_t>(box.dst.strides[axis]);
  second.src.offset += first.size[axis] * static_cast<std::size_t>(box.src.strides[axis]);
  addParts(list, first, cuts - 1, keepsSource, random);
  addParts(list, second, cuts - 1, keepsSource, random);
}

}  // namespace

std::pair<Placement, std::size_t> randomPlacement(Random& random, const Extents& size, const Extents& order,
                                                  bool loose) {
  Placement placement{loose ? random.between(0, 3) : 0, Strides(size)};
  std::size_t stride = loose && oneIn(random, 6) ? random.between(2, 3) : 1;
  std::size_t span = placement.offset + 1;
  for (std::size_t place = size.size(); place-- > 0;) {
    const std::size_t axis = order[place];
    const std::size_t reach = (std::max<std::size_t>(size[axis], 1) - 1) * stride;
    const bool reversed = loose && oneIn(random, 5);
    placement.strides[axis] = static_cast<std::int64_t>(reversed ? -stride : stride);
    placement.offset += reversed ? reach : 0;
    span += reach;
    stride += reach + (loose && oneIn(random, 3) ? random.between(1, 4) : 0);
  }
  return {placement, span};
}

RegionList randomRegionList(Random& random) {
  constexpr std::array<std::size_t, 10> kElementBytes{1, 1, 2, 2, 4, 4, 8, 16, 3, 12};
  RegionList list{kElementBytes[random.between(0, kElementBytes.size() - 1)]};
  const std::size_t mostElements = (oneIn(random, 4) ? 120'000 : 12'000) / list.elementBytes;
  for (std::size_t boxes = oneIn(random, 4) ? random.between(2, 4) : 1; boxes > 0; --boxes) {
    Region box{randomSize(random, mostElements)};
    const std::size_t rank = box.size.size();
    const auto [placement, span] = randomPlacement(random, box.size, randomOrder(random, rank, true), oneIn(random, 3));
    box.dst = placement;
    box.dst.offset += std::exchange(list.dstElements, list.dstElements + span);
    addWithSource(list, box, random);
    box = list.regions.back();
    list.regions.pop_back();
    addParts(list, box, oneIn(random, 2) ? 0 : static_cast<int>(random.between(1, 4)), oneIn(random, 3), random);
  }
  list.dstElements += oneIn(random, 4) ? random.between(1, 4) : 0;
  list.fill = random.bytes(oneIn(random, 2) ? list.elementBytes : 0);
  return list;
}

RasterBench::RasterBench(const RegionList& list, Random& random, std::size_t misalignment) : list_(list) {
  constexpr std::size_t kGuard = 32;
  const std::size_t dstStart = kGuard + random.between(0, misalignment);
  const std::size_t dstBytes = list.dstElements * list.elementBytes;
  expected_ = random.bytes(dstStart + dstBytes + kGuard);
  dst_ = owners_.emplace_back(upload(expected_, "result"))->createSubBuffer(dstStart, dstBytes);
  for (std::size_t at = 0; at < dstBytes && !list.fill.empty(); ++at) {
    expected_[dstStart + at] = list.fill[at % list.fill.size()];
  }
  std::vector<Bytes> contents;
  for (const std::size_t elements : list.sourceElements) {
    const std::size_t start = random.between(0, misalignment);
    Bytes& bytes = contents.emplace_back(random.bytes(start + elements * list.elementBytes));
    sources_.emplace_back(owners_.emplace_back(upload(bytes, "input"))->createSubBuffer(start));
    bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(start));
  }
  for (const Region& region : list.regions) {
    copyPlainly(region, list.elementBytes, &expected_[dstStart], contents[region.source].data());
  }
}

detail::RasterJob RasterBench::job() const {
  const std::span<const std::byte> fill = std::as_bytes(std::span(list_.fill));
  return {.dst = detail::toOperand(dst_),
          .sources = sources_,
          .elementBytes = list_.elementBytes,
          .regions = list_.regions,
          .fill = {fill.begin(), fill.end()}};
}

void RasterBench::requireResult() const { REQUIRE_BYTES(download(owners_[0]), expected_); }

}  // namespace ferry::test
