// Testing every pair of 100,000 regions would take minutes. Two sets of bytes can only meet if their addresses do, and
// also their addresses modulo any number; modulo a pitch, a rectangle is its range of columns. So each use gets a box
// of such ranges, for the strides that are commonest, and the boxes are halved as in a k-d tree. Only pairs whose boxes
// still meet at the end get the exact test.

#include "base/layout/collisions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <vector>

namespace ferry::inline FERRY_ABI::detail {
namespace {

constexpr std::size_t kModuli = 3;
constexpr std::size_t kKeys = 1 + kModuli;
constexpr std::size_t kFewBoxes = 32;
constexpr std::size_t kSampledBoxes = 32;

using Moduli = PerAxis<ByteOffset>;

/// Key 0 is the address, and each other its remainder by a modulus. Keys that would not fit lose their low bits, which
/// only makes boxes larger.
using Keys = std::int32_t __attribute__((vector_size(kKeys * sizeof(std::int32_t))));

int bitsToDrop(ByteOffset greatest) { return std::max(0, 34 - std::countl_zero(static_cast<std::uint64_t>(greatest))); }

/// Both ends are included.
struct Box {
  Keys low{};
  Keys high{};
  std::uint32_t use = 0;
  bool writes = true;

  bool meets(const Box& other) const {
    const auto gaps = std::bit_cast<std::array<std::uint64_t, 2>>((low > other.high) | (other.low > high));
    return (gaps[0] | gaps[1]) == 0;
  }
};

/// Boxes that start before `at` go left, and those that reach it go right.
struct Cut {
  std::size_t key = 0;
  std::int32_t at = 0;
};

/// Whether a cut is the worse for the boxes that go to both sides.
enum class Straddling : bool { Ignored, Counts };

class CollisionSearch {
 public:
  CollisionSearch(std::span<const Use> uses, Effort& effort) : uses_(uses), effort_(effort) {}

  std::optional<Collision> run() {
    std::vector<Box> boxes(uses_.size());
    for (std::size_t use = 0; use < boxes.size(); ++use) {
      boxes[use].use = static_cast<std::uint32_t>(use);
    }
    const Moduli moduli = commonStrides(boxes, {});
    measure(boxes, moduli);
    return search(boxes, moduli, 0);
  }

 private:
  /// Those of a sample, apart from some that are known not to help.
  Moduli commonStrides(std::span<const Box> boxes, const Moduli& known) const {
    std::vector<ByteOffset> strides;
    for (std::size_t index = 0; index < boxes.size(); index += 1 + boxes.size() / kSampledBoxes) {
      for (const Steps& axis : uses_[boxes[index].use].footprint->axes) {
        if (std::ranges::find(known, axis.stride) == known.end()) {
          strides.push_back(axis.stride);
        }
      }
    }
    std::ranges::sort(strides);
    // Counts are negative, so that the commonest sort first.
    std::vector<std::pair<std::ptrdiff_t, ByteOffset>> counted;
    for (auto first = strides.begin(); first != strides.end();) {
      const auto end = std::upper_bound(first, strides.end(), *first);
      counted.emplace_back(first - end, *first);
      first = end;
    }
    std::ranges::sort(counted);
    Moduli moduli;
    for (const auto& [count, stride] : std::span(counted).first(std::min(kModuli, counted.size()))) {
      moduli.push_back(stride);
    }
    return moduli;
  }

  void measure(std::span<Box> boxes, const Moduli& moduli) const {
    ByteOffset lowest = std::numeric_limits<ByteOffset>::max();
    ByteOffset highest = std::numeric_limits<ByteOffset>::min();
    for (const Box& box : boxes) {
      const Use& use = uses_[box.use];
      lowest = std::min(lowest, use.offset + use.footprint->start);
      highest = std::max(highest, use.offset + use.footprint->start);
    }
    const Footprint* measured = nullptr;
    std::array<ByteOffset, kKeys> widths{};
    for (Box& box : boxes) {
      const Use& use = uses_[box.use];
      if (std::exchange(measured, use.footprint) != use.footprint) {
        widths = widthsOf(*use.footprint, moduli);
      }
      const auto set = [&](std::size_t key, ByteOffset first, ByteOffset last, ByteOffset greatest) {
        box.low[key] = static_cast<std::int32_t>(first >> bitsToDrop(greatest));
        box.high[key] = static_cast<std::int32_t>(std::min(last, greatest) >> bitsToDrop(greatest));
      };
      const ByteOffset start = use.offset + use.footprint->start;
      box.low = box.high = Keys{};
      box.writes = use.writes;
      set(0, start - lowest, start - lowest + widths[0], highest - lowest);
      for (std::size_t key = 1; key <= moduli.size(); ++key) {
        const ByteOffset modulus = moduli[key - 1];
        const ByteOffset remainder = start % modulus;
        const ByteOffset first = remainder < 0 ? remainder + modulus : remainder;
        set(key, first + widths[key] < modulus ? first : 0, first + widths[key], modulus);
      }
    }
  }

  static std::array<ByteOffset, kKeys> widthsOf(const Footprint& footprint, const Moduli& moduli) {
    std::array<ByteOffset, kKeys> widths{footprint.extent() - 1};
    for (std::size_t key = 1; key <= moduli.size(); ++key) {
      widths[key] = footprint.runBytes - 1;
      for (const Steps& axis : footprint.axes) {
        widths[key] += axis.stride % moduli[key - 1] * axis.count;
      }
    }
    return widths;
  }

  /// The first that halves the boxes well, or else the best that makes headway.
  std::optional<Cut> findCut(std::span<const Box> boxes, std::size_t keys, std::size_t firstKey,
                             Straddling straddling = Straddling::Counts) {
    std::optional<Cut> best;
    std::size_t leastWork = boxes.size() * 9 / 10;
    // The medians of a sample first, and then its other boxes.
    constexpr std::array<std::size_t, 9> kRanks{4, 2, 6, 3, 5, 1, 7, 0, 8};
    for (std::size_t turn = 0; turn < keys * kRanks.size(); ++turn) {
      const std::size_t key = (firstKey + turn) % keys;
      std::array<const Box*, kRanks.size()> sample{};
      for (std::size_t index = 0; index < sample.size(); ++index) {
        sample[index] = &boxes[(2 * index + 1) * boxes.size() / (2 * sample.size())];
      }
      std::ranges::sort(sample, {}, [key](const Box* box) { return box->low[key]; });
      const Box& chosen = *sample[kRanks[turn / keys]];
      for (const std::int32_t at : {chosen.low[key], chosen.high[key] + 1}) {
        std::size_t left = 0;
        std::size_t right = 0;
        for (const Box& box : boxes) {
          left += box.low[key] < at ? 1U : 0U;
          right += box.high[key] >= at ? 1U : 0U;
        }
        effort_.spend(std::ssize(boxes));
        const std::size_t both = straddling == Straddling::Counts ? left + right - boxes.size() : 0;
        const std::size_t work = std::max(left, right) + both / 2;
        if (work <= leastWork) {
          best = {key, at};
          leastWork = work;
        }
        if (work * 4 <= boxes.size() * 3) {
          return best;
        }
      }
    }
    return best;
  }

  std::optional<Collision> search(std::span<Box> boxes, const Moduli& moduli, std::size_t depth) {
    if (std::ranges::none_of(boxes, &Box::writes)) {
      return std::nullopt;
    }
    if (boxes.size() <= kFewBoxes || !effort_.spend(0)) {
      return searchPairs(boxes);
    }
    if (const std::optional<Cut> cut = findCut(boxes, 1 + moduli.size(), depth)) {
      return searchHalves(boxes, *cut, moduli, depth);
    }
    // These may lie in a layout of their own.
    std::vector<Box> others(boxes.begin(), boxes.end());
    const Moduli otherModuli = commonStrides(others, moduli);
    measure(others, otherModuli);
    if (const std::optional<Cut> cut = findCut(others, 1 + otherModuli.size(), 1)) {
      return searchHalves(others, *cut, otherModuli, depth);
    }
    // Any cut of concentric frames crosses half of their sides, but leaves parts that are easier.
    const std::optional<Cut> cut = findCut(boxes, 1 + moduli.size(), depth, Straddling::Ignored);
    return cut ? searchHalves(boxes, *cut, moduli, depth) : searchPairs(boxes);
  }

  std::optional<Collision> searchHalves(std::span<Box> boxes, Cut cut, const Moduli& moduli, std::size_t depth) {
    const std::span<Box> left(boxes.begin(), std::ranges::partition(boxes, [cut](const Box& box) {
                                               return box.low[cut.key] < cut.at;
                                             }).begin());
    if (std::optional<Collision> found = search(left, moduli, depth + 1)) {
      return found;
    }
    const auto right =
        std::ranges::partition(left, [cut](const Box& box) { return box.high[cut.key] < cut.at; }).begin();
    return search(boxes.subspan(static_cast<std::size_t>(right - left.begin())), moduli, depth + 1);
  }

  std::optional<Collision> searchPairs(std::span<Box> boxes) {
    const auto readers = std::ranges::partition(boxes, &Box::writes).begin();
    for (auto one = boxes.begin(); one != readers && one + 1 != boxes.end(); ++one) {
      if (!effort_.spend(boxes.end() - one)) {
        return Collision{one->use, one[1].use, false};
      }
      for (auto other = one + 1; other != boxes.end(); ++other) {
        if (!one->meets(*other)) {
          continue;
        }
        const Use& a = uses_[one->use];
        const Use& b = uses_[other->use];
        const Overlap overlap = overlapBetween(*a.footprint, *b.footprint, b.offset - a.offset, effort_);
        if (overlap != Overlap::No) {
          return Collision{one->use, other->use, overlap == Overlap::Yes};
        }
      }
    }
    return std::nullopt;
  }

  std::span<const Use> uses_;
  Effort& effort_;
};

}  // namespace

std::optional<Collision> findCollision(std::span<const Use> uses, Effort& effort) {
  return uses.size() < 2 ? std::nullopt : CollisionSearch(uses, effort).run();
}

}  // namespace ferry::inline FERRY_ABI::detail
