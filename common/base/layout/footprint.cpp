// Two strided sets meet if some whole number of steps along each of their axes adds up to a distance in a window as
// wide as their runs. This searches for such steps from the longest stride down. Where strides nest, each level leaves
// at most three choices; the last two levels have a closed form, which makes any two rectangles cheap.

#include "base/layout/footprint.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

bool hasShorterStride(const Steps& a, const Steps& b) { return a.stride < b.stride; }

/// The sum of (slope * i + start) / divisor for i below count, modulo 2^64. It shrinks as Euclid's algorithm does.
std::uint64_t sumOfQuotients(std::uint64_t count, std::uint64_t slope, std::uint64_t start, std::uint64_t divisor) {
  const std::uint64_t pairs = count % 2 == 0 ? count / 2 * (count - 1) : (count - 1) / 2 * count;
  const std::uint64_t wholes = pairs * (slope / divisor) + count * (start / divisor);
  const std::uint64_t top = slope % divisor * count + start % divisor;
  return top < divisor ? wholes : wholes + sumOfQuotients(top / divisor, divisor, top % divisor, slope % divisor);
}

/// Whether steps along the axes can add up to a distance from `low` to `high`.
class StepSearch {
 public:
  StepSearch(ByteOffset low, ByteOffset high) : low_(low), high_(high) {}

  void add(const Steps& axis) {
    std::size_t place = count_++;
    for (; place > 0 && levels_[place - 1].steps.stride > axis.stride; --place) {
      levels_[place] = levels_[place - 1];
    }
    levels_[place] = {axis};
  }

  Overlap run(Effort& effort) {
    fold();
    return search(count_, low_, high_, effort);
  }

 private:
  struct Level {
    Steps steps{};
    /// Of this level and those below it: the longest distance, and what divides every distance.
    ByteOffset reach = 0;
    ByteOffset divisor = 0;
  };

  /// Steps that leave no gap in the window widen it, and those that a shorter stride can make join that.
  void fold() {
    std::size_t kept = 0;
    for (const Level& level : std::span(levels_).first(count_)) {
      const auto [stride, count] = level.steps;
      Steps* const below = kept > 0 ? &levels_[kept - 1].steps : nullptr;
      if (stride <= high_ - low_ + 1) {
        low_ -= stride * count;
      } else if (below != nullptr && stride % below->stride == 0 && stride / below->stride <= below->count + 1) {
        below->count += stride / below->stride * count;
      } else {
        levels_[kept++].steps = {stride, count};
      }
    }
    count_ = kept;
    Level previous;
    for (Level& level : std::span(levels_).first(count_)) {
      level.reach = previous.reach + level.steps.stride * level.steps.count;
      level.divisor = std::gcd(previous.divisor, level.steps.stride);
      previous = level;
    }
  }

  Overlap search(std::size_t levels, ByteOffset low, ByteOffset high, Effort& effort) const {
    constexpr std::int64_t kCost = 16;
    if (!effort.spend(kCost)) {
      return Overlap::Undecided;
    }
    const Level top = levels > 0 ? levels_[levels - 1] : Level{.divisor = 1};
    if (high < 0 || low > top.reach || high - high % top.divisor < low) {
      return Overlap::No;
    }
    if (levels <= 1) {
      return Overlap::Yes;
    }
    const Level& next = levels_[levels - 2];
    const ByteOffset stride = top.steps.stride;
    const std::int64_t least = divideRoundingUp(std::max<ByteOffset>(low - next.reach, 0), stride);
    const std::int64_t most = std::min(high / stride, top.steps.count);
    if (levels == 2 && least < most) {
      return anyHoldsMultiple(most - least + 1, stride, high - most * stride, high - low + 1, next.steps.stride);
    }
    for (std::int64_t steps = least; steps <= most; ++steps) {
      const Overlap found = search(levels - 1, low - steps * stride, high - steps * stride, effort);
      if (found != Overlap::No) {
        return found;
      }
    }
    return Overlap::No;
  }

  /// Whether any of the windows that end at `firstEnd`, `firstEnd + spacing` and so on holds a multiple of `divisor`,
  /// which is more than their width.
  static Overlap anyHoldsMultiple(std::int64_t windows, ByteOffset spacing, ByteOffset firstEnd, ByteOffset width,
                                  ByteOffset divisor) {
    const auto multiplesUpTo = [&](ByteOffset end) {
      const auto bits = [](std::int64_t value) { return static_cast<std::uint64_t>(value); };
      return sumOfQuotients(bits(windows), bits(spacing), bits(end + divisor), bits(divisor));
    };
    return multiplesUpTo(firstEnd) != multiplesUpTo(firstEnd - width) ? Overlap::Yes : Overlap::No;
  }

  ByteOffset low_;
  ByteOffset high_;
  std::array<Level, 2 * kMaxAxes> levels_{};
  std::size_t count_ = 0;
};

Footprint footprintOf(const Shape& shape, ByteOffset Axis::* side) {
  Footprint footprint{.runBytes = shape.cellBytes};
  PerAxis<Steps> axes;
  for (const Axis& axis : shape.axes) {
    footprint.start += std::min<ByteOffset>(axis.*side, 0) * (axis.size - 1);
    axes.push_back({std::abs(axis.*side), axis.size - 1});
    std::rotate(std::upper_bound(axes.begin(), axes.end() - 1, *(axes.end() - 1), hasShorterStride), axes.end() - 1,
                axes.end());
  }
  for (const Steps& axis : axes) {
    if (axis.stride <= footprint.runBytes) {
      footprint.runBytes += axis.stride * axis.count;
    } else {
      footprint.axes.push_back(axis);
    }
  }
  return footprint;
}

}  // namespace

Footprint Footprint::written(const Shape& shape) { return footprintOf(shape, &Axis::dstStride); }
Footprint Footprint::read(const Shape& shape) { return footprintOf(shape, &Axis::srcStride); }

Footprint Footprint::ofRows(const Layout2D& rows) {
  return {0,
          static_cast<ByteOffset>(rows.widthBytes),
          {{static_cast<ByteOffset>(rows.pitchBytes), static_cast<std::int64_t>(rows.height) - 1}}};
}

ByteOffset Footprint::extent() const {
  ByteOffset bytes = runBytes;
  for (const Steps& axis : axes) {
    bytes += axis.stride * axis.count;
  }
  return bytes;
}

Overlap overlapBetween(const Footprint& a, const Footprint& b, ByteOffset distance, Effort& effort) {
  // Walking `a` forwards from its first run, and `b` backwards from its last, they must meet.
  const ByteOffset apart = distance + b.start + b.extent() - b.runBytes - a.start;
  StepSearch search(apart - a.runBytes + 1, apart + b.runBytes - 1);
  for (const Footprint* footprint : {&a, &b}) {
    for (const Steps& axis : footprint->axes) {
      search.add(axis);
    }
  }
  return search.run(effort);
}

Overlap overlapWithin(const Shape& shape, Effort& effort) {
  // Axis by axis: the inner ones, clear of themselves, must be clear of their copies along the next.
  Shape inner{shape.cellBytes};
  ByteOffset extent = shape.cellBytes;
  for (const Axis& axis : shape.axes) {
    if (axis.dstStride < extent) {
      Shape copies = inner;
      copies.axes.push_back({axis.size - 1, axis.dstStride, 0});
      const Overlap found =
          overlapBetween(Footprint::written(inner), Footprint::written(copies), axis.dstStride, effort);
      if (found != Overlap::No) {
        return found;
      }
    }
    inner.axes.push_back(axis);
    extent += (axis.size - 1) * axis.dstStride;
  }
  return Overlap::No;
}

}  // namespace ferry::inline FERRY_ABI::detail
