#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <vector>

#include <ferry/backend/instruction_sets.hpp>

#include "picture/resize/weights.kernel.h"

namespace ferry::inline FERRY_ABI::kernels {

/// The weights of some output samples along an axis, for the source samples inside the frame.
class AxisWeights {
 public:
  struct Taps {
    int first, count;
    std::size_t start;
    Normalisation normalisation;
  };

  void clear() {
    taps_.clear();
    weights_.clear();
    recent_ = {};
  }

  void add(const Axis& axis, const Profile& profile, int index) {
    const Footprint footprint = footprintOf(axis, profile, nearestInPicture(axis, index));
    const int first = clamp(footprint.first, 0, axis.size);
    const int count = max(min(footprint.last, axis.size - 1) + 1 - first, 0);
    const Phase phase{footprint.fraction, footprint.gap, first - footprint.base, count};
    const bool isWhole = count == footprint.last + 1 - footprint.first;
    Weighed& known = recent_[std::size_t(footprint.fraction * (kRecent - 1))];
    if (!isWhole || known.phase != phase) {
      known = weigh(axis, profile, footprint, phase);
      known.phase.count = isWhole ? count : -1;
    }
    taps_.push_back(
        {first, count, known.start, normalisationOf(known.inside, known.outside, shareInPicture(axis, index))});
    begin_ = taps_.size() == 1 ? first : begin_;
    end_ = taps_.size() == 1 || count > 0 ? first + count : end_;
  }

  const Taps& operator[](int index) const { return taps_[std::size_t(index)]; }
  const float* weightsOf(const Taps& taps) const { return weights_.data() + taps.start; }
  /// Whether the samples from `first` on all have as many taps, and any.
  bool haveOneCount(int first, int samples) const {
    const std::span some = std::span(taps_).subspan(std::size_t(first), std::size_t(samples));
    return some[0].count > 0 &&
           std::ranges::all_of(some, [&](const Taps& taps) { return taps.count == some[0].count; });
  }
  /// Zero for a sample that is none of the taps.
  float weightAt(const Taps& taps, int sample) const {
    return sample >= taps.first && sample < taps.first + taps.count ? weightsOf(taps)[sample - taps.first] : 0;
  }
  /// The source samples that any of them has.
  int begin() const { return begin_; }
  int end() const { return end_; }

 private:
  /// All that the weights of a footprint inside the frame depend on. At most ratios there are few.
  struct Phase {
    float fraction = 0, gap = 0;
    int firstFromBase = 0, count = -1;

    bool operator==(const Phase&) const = default;
  };

  struct Weighed {
    Phase phase;
    std::size_t start = 0;
    float inside = 0, outside = 0;
  };

  Weighed weigh(const Axis& axis, const Profile& profile, const Footprint& footprint, const Phase& phase) {
    Weighed weighed{phase, weights_.size()};
    // In whole vectors. Those past the last are zero or not looked at.
    const int rounded = (phase.count + 7) & ~7;
    weights_.resize(weighed.start + std::size_t(rounded));
    backend::runAtBest([&, weights = weights_.data() + weighed.start]() __attribute__((always_inline)) {
      weighSamples(weights, rounded, profile, footprint, footprint.base + phase.firstFromBase);
      weighed.inside = std::accumulate(weights, weights + phase.count, 0.0F);
      weighed.outside = weightOutside(axis, profile, footprint);
    });
    return weighed;
  }

  static constexpr int kRecent = 16;
  std::array<Weighed, kRecent> recent_{};
  std::vector<Taps> taps_;
  std::vector<float> weights_;
  int begin_ = 0;
  int end_ = 0;
};

}  // namespace ferry::inline FERRY_ABI::kernels
