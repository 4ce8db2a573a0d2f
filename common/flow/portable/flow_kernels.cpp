#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "flow/portable/pyramid.hpp"
#include "flow/portable/refine.kernel.h"
#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Takes a pair of pictures from the top of their pyramids down.
class Descent {
 public:
  Descent(Encoder& encoder, const FlowSearch& search, const Pyramid& first, const Pyramid& second)
      : encoder_(encoder), search_(search), scratch_(search.scratch), first_(first), second_(second) {}

  PotentialValue<Area> run() {
    for (level_ = first_.size(); level_-- > search_.effort.lastRefined;) {
      FERRY_TRY(level_ + 1 == first_.size() ? startAtTop() : startFromAbove());
      FERRY_TRY(isSearched() ? searchAndVote() : Status::OK());
      FERRY_TRY(refine());
      if (search_.wantsCost && level_ == search_.effort.lastSearched) {
        FERRY_TRY(enqueue<kernels::rate>(encoder_, {size().x, size().y}, scratch_.cost, scratch_.field, size(),
                                         first_[level_].signatures, second_[level_].signatures));
      }
    }
    return scratch_.field;
  }

 private:
  kernels::int2 size() const { return first_[level_].size; }
  bool isSearched() const { return level_ >= search_.effort.lastSearched; }
  /// Only the search needs the way back.
  Range pixels() const { return {size().x, size().y, isSearched() ? 2 : 1}; }

  kernels::Arena arena() const {
    const kernels::float2 sides = kernels::convert_float2(size());
    if (search_.maxDisparity) {
      return {size(), {-static_cast<float>(*search_.maxDisparity) / static_cast<float>(1U << level_), 0}, {0, 0}};
    }
    return {size(), 0.0F - sides, sides};
  }

  /// For a kernel that reads the field and writes the next.
  template <auto Kernel, typename... Arguments>
  Status replaceField(const Arguments&... arguments) {
    FERRY_TRY(enqueue<Kernel>(encoder_, pixels(), scratch_.spareField, arguments...));
    std::swap(scratch_.field, scratch_.spareField);
    return Status::OK();
  }

  Status startAtTop() {
    const auto atLevel = [&](std::size_t pixels, int side) {
      return std::min(side - 1, static_cast<int>(divideRoundingUp(pixels, std::size_t{1} << level_)));
    };
    const std::size_t flowReach = std::max(search_.leastReach, std::size_t{4} << level_);
    const kernels::int2 reach{atLevel(search_.maxDisparity.value_or(flowReach), size().x),
                              search_.maxDisparity ? 0 : atLevel(flowReach, size().y)};
    return replaceField<kernels::searchAll>(arena(), reach, first_[level_].signatures, second_[level_].signatures);
  }

  Status startFromAbove() { return replaceField<kernels::enlarge>(size(), scratch_.field, first_[level_ + 1].size); }

  Status searchAndVote() {
    const Area& from = first_[level_].signatures;
    const Area& to = second_[level_].signatures;
    constexpr int kGrid = kHintGrid;
    const kernels::int2 hintCells = (first_[0].size + (kGrid - 1)) / kGrid;
    for (int number = 0; number < search_.effort.searchPasses; ++number) {
      const bool far = number % 2 == 0;
      const kernels::SearchPass pass{far ? 7 : 2,
                                     far ? 9 : 4,
                                     static_cast<unsigned>(level_ * 256) + static_cast<unsigned>(number * 16),
                                     number == 0 ? search_.hintFields : 0,
                                     hintCells,
                                     static_cast<int>(level_)};
      FERRY_TRY(replaceField<kernels::searchNear>(scratch_.field, arena(), pass, from, to, scratch_.hints));
    }
    FERRY_TRY(enqueue<kernels::crossCheck>(encoder_, pixels(), scratch_.votes, scratch_.field, size(), from, to));
    return replaceField<kernels::vote>(scratch_.votes, size());
  }

  Status refine() {
    // A pixel higher up stands for more of the picture, and is less likely to move as its neighbours do.
    float stiffness = 1;
    for (std::size_t level = 0; level < level_; ++level) {
      stiffness *= 0.7F;
    }
    Range ofOneColour = pixels();
    ofOneColour.x = divideRoundingUp<std::int64_t>(ofOneColour.x, 2);
    for (int round = 0; round < (level_ < search_.effort.levelsRefinedTwice ? 2 : 1); ++round) {
      FERRY_TRY(enqueue<kernels::linearise>(encoder_, pixels(), scratch_.terms, scratch_.links, scratch_.field, size(),
                                            first_[level_].looks, second_[level_].looks, stiffness));
      for (int turn = 0; turn < 2 * search_.effort.relaxations; ++turn) {
        FERRY_TRY(enqueue<kernels::relax>(encoder_, ofOneColour, scratch_.field, arena(), turn % 2, scratch_.terms,
                                          scratch_.links));
      }
    }
    return Status::OK();
  }

  Encoder& encoder_;
  const FlowSearch& search_;
  FlowScratch scratch_;
  const Pyramid& first_;
  const Pyramid& second_;
  std::size_t level_ = 0;
};

}  // namespace

Status enqueuePyramid(Encoder& encoder, const Pyramid& pyramid, const FlowEffort& effort) {
  for (std::size_t index = 0; index < pyramid.size(); ++index) {
    const auto& [size, brightness, signatures, looks] = pyramid[index];
    if (index > 0) {
      const PyramidLevel& below = pyramid[index - 1];
      FERRY_TRY(enqueue<kernels::halve>(encoder, {size.x, size.y}, brightness, size.x, below.brightness, below.size));
    }
    if (index >= effort.lastRefined) {
      // In 255ths. Each halving averages some of it away.
      const float noise = 0.2F / static_cast<float>(1U << index);
      const kernels::int2 padded = size + 2 * int{kernels::SignatureMargin};
      FERRY_TRY(
          enqueue<kernels::describePixels>(encoder, {padded.x, padded.y}, signatures, looks, brightness, size, noise));
    }
  }
  return Status::OK();
}

PotentialValue<Area> enqueueSearch(Encoder& encoder, const FlowSearch& search, const Pyramid& first,
                                   const Pyramid& second) {
  return Descent(encoder, search, first, second).run();
}

}  // namespace ferry::inline FERRY_ABI::detail
