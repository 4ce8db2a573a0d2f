#include <algorithm>
#include <cmath>
#include <numeric>

#include "picture/filter/filtering.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

constexpr std::size_t kMaxBlurRadius = kMaxFilterTaps / 2;

/// For samples that stand `spacing` pixels apart: `weightAt(pixels, spacing)` up to `radius` pixels, scaled to a sum
/// of 1.
template <typename WeightAt>
std::vector<float> blurWeights(std::size_t radius, std::size_t spacing, const WeightAt& weightAt) {
  const auto reach = static_cast<int>(divideRoundingUp(radius, spacing));
  std::vector<double> exact;
  for (int tap = -reach; tap <= reach; ++tap) {
    exact.push_back(weightAt(std::abs(tap) * static_cast<double>(spacing), static_cast<double>(spacing)));
  }
  const double sum = std::accumulate(exact.begin(), exact.end(), 0.0);
  std::vector<float> weights(exact.size());
  std::ranges::transform(exact, weights.begin(), [&](double weight) { return static_cast<float>(weight / sum); });
  return weights;
}

template <typename WeightAt>
Status blurWith(Submission& submission, const FrameRef& dst, const FrameRef& src, std::size_t radius,
                const WeightAt& weightAt, const FilterOptions& options) {
  if (radius > kMaxBlurRadius) {
    return invalid("the radius is {}, and must be from 0 to {}", radius, kMaxBlurRadius);
  }
  const auto weightsFor = [&](Subsampling spacing) {
    return SeparableFilter{blurWeights(radius, spacing.x, weightAt), blurWeights(radius, spacing.y, weightAt)};
  };
  return submitFiltering(submission, dst, src, {.weightsFor = weightsFor}, options);
}

Status blurByGaussian(Submission& submission, const FrameRef& dst, const FrameRef& src, const Gaussian& gaussian,
                      const FilterOptions& options) {
  const double sigma = gaussian.sigma;
  if (!std::isfinite(sigma) || sigma <= 0) {
    return invalid("sigma is {}, and must be finite and positive", gaussian.sigma);
  }
  const std::size_t radius = gaussian.radius.value_or(static_cast<std::size_t>(std::ceil(std::min(3 * sigma, 1e9))));
  const auto weightAt = [&](double pixels, double /*spacing*/) { return std::exp(-0.5 * std::pow(pixels / sigma, 2)); };
  return blurWith(submission, dst, src, radius, weightAt, options);
}

Status blurByBox(Submission& submission, const FrameRef& dst, const FrameRef& src, std::size_t radius,
                 const FilterOptions& options) {
  // How much of the sample's width lies in the box.
  const auto weightAt = [&](double pixels, double spacing) {
    const double half = static_cast<double>(radius) + 0.5;
    return std::min(pixels + spacing / 2, half) - std::max(pixels - spacing / 2, -half);
  };
  return blurWith(submission, dst, src, radius, weightAt, options);
}

Status checkFilterWeights(const std::vector<float>& weights, std::string_view axis, bool masked) {
  if (weights.size() % 2 == 0 || weights.size() > kMaxFilterTaps) {
    return invalid("there are {} weights {}, and there must be an odd number up to {}", weights.size(), axis,
                   kMaxFilterTaps);
  }
  for (std::size_t tap = 0; tap < weights.size(); ++tap) {
    if (!std::isfinite(weights[tap]) || (masked && weights[tap] < 0)) {
      return invalid("weight {} {} is {}, and must be finite{}", tap, axis, weights[tap],
                     masked ? " and, with a mask, not negative" : "");
    }
  }
  return Status::OK();
}

Status filterByWeights(Submission& submission, const FrameRef& dst, const FrameRef& src, const SeparableFilter& filter,
                       const FilterOptions& options) {
  FERRY_TRY(checkFilterWeights(filter.across, "across", options.mask.has_value()));
  FERRY_TRY(checkFilterWeights(filter.down, "down", options.mask.has_value()));
  return submitFiltering(submission, dst, src, {.weightsFor = [&](Subsampling /*spacing*/) { return filter; }},
                         options);
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

using detail::Access;
using detail::Submission;

Status filterSeparable(const Frame& dst, const ConstFrame& src, const SeparableFilter& filter, Stream stream,
                       const FilterOptions& options) {
  return Submission::async("filterSeparable", stream)
      .perform(detail::filterByWeights, Access::ref(dst), Access::ref(src), filter, options);
}

Status gaussianBlur(const Frame& dst, const ConstFrame& src, const Gaussian& gaussian, Stream stream,
                    const FilterOptions& options) {
  return Submission::async("gaussianBlur", stream)
      .perform(detail::blurByGaussian, Access::ref(dst), Access::ref(src), gaussian, options);
}

Status boxBlur(const Frame& dst, const ConstFrame& src, std::size_t radius, Stream stream,
               const FilterOptions& options) {
  return Submission::async("boxBlur", stream)
      .perform(detail::blurByBox, Access::ref(dst), Access::ref(src), radius, options);
}

}  // namespace ferry::inline FERRY_ABI
