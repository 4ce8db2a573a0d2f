#include "filtered.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ferry::test {
namespace {

std::vector<double> summingToOne(std::vector<double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::ranges::for_each(weights, [&](double& weight) { weight /= sum; });
  return weights;
}

struct WeighedSample {
  std::size_t index;
  double weight;
};

/// Doubling puts zeros between the samples, and filters that with twice the weights of halving.
std::vector<WeighedSample> samplesUnder(const Filtered& filter, bool across, std::size_t spacing, std::size_t output) {
  const bool doubles = filter.change == SizeChange::Doubling;
  const auto samples =
      static_cast<long>(((across ? filter.source.spec.width : filter.source.spec.height) + spacing - 1) / spacing);
  const long size = doubles ? 2 * samples : samples;
  const std::vector<double> weights = filter.change == SizeChange::None
                                          ? (across ? filter.across : filter.down)(spacing)
                                          : summingToOne({1, 4, 6, 4, 1});
  long next = static_cast<long>(output) * (filter.change == SizeChange::Halving ? 2 : 1) - std::ssize(weights) / 2;
  std::vector<WeighedSample> under;
  for (const double weight : weights) {
    long index = next++;
    if (doubles && index % 2 != 0) {
      continue;
    }
    while (index < 0 || index >= size) {
      if (across && filter.edges == FilterEdges::WrapX) {
        index += index < 0 ? size : -size;
      } else if (filter.edges == FilterEdges::Clamp || size == 1) {
        index = std::clamp(index, 0L, size - 1);
      } else {
        index = index < 0 ? -index : 2 * (size - 1) - index;
      }
    }
    under.push_back({static_cast<std::size_t>(doubles ? index / 2 : index), doubles ? 2 * weight : weight});
  }
  return under;
}

}  // namespace

AxisWeights gaussianWeights(double sigma, std::size_t radius) {
  return [=](std::size_t spacing) {
    const auto reach = static_cast<int>((radius + spacing - 1) / spacing);
    const double own = sigma / static_cast<double>(spacing);
    std::vector<double> weights;
    for (int tap = -reach; tap <= reach; ++tap) {
      weights.push_back(std::exp(-tap * tap / (2 * own * own)));
    }
    return summingToOne(weights);
  };
}

/// It counts the half pixels of the box that fall on each sample.
AxisWeights boxWeights(std::size_t radius) {
  return [=](std::size_t spacing) {
    const std::size_t taps = 2 * ((radius + spacing - 1) / spacing) + 1;
    std::vector<double> weights(taps);
    for (std::size_t half = 0; half < 4 * radius + 2; ++half) {
      ++weights[(half + taps * spacing - 2 * radius - 1) / (2 * spacing)];
    }
    return summingToOne(weights);
  };
}

AxisWeights fixedWeights(const std::vector<float>& weights) {
  return [=](std::size_t /*spacing*/) { return std::vector<double>(weights.begin(), weights.end()); };
}

double Filtered::levelAt(std::size_t component, std::size_t x, std::size_t y) const {
  const Subsampling spacing = subsamplingOf(source.spec.format, component);
  const std::vector<WeighedSample> columns = samplesUnder(*this, true, spacing.x, x);
  double sum = 0;
  double weights = 0;
  double passed = 0;
  for (const auto [row, rowWeight] : samplesUnder(*this, false, spacing.y, y)) {
    for (const auto [column, columnWeight] : columns) {
      const double weight = rowWeight * columnWeight * (mask ? mask->level(0, column * spacing.x, row * spacing.y) : 1);
      sum += weight * source.level(component, column, row);
      weights += rowWeight * columnWeight;
      passed += weight;
    }
  }
  if (mask && passed == 0) {
    return component == 3 ? 0 : levelOfSignal(source.spec, component, 0);
  }
  return mask ? sum / passed * weights : sum;
}

std::string firstFilterMismatch(const Picture& actual, const Filtered& expected, std::size_t rowStep) {
  const PixelFormat format = actual.spec.format;
  std::string mismatch;
  actual.forEachSample(
      [&](std::size_t component, std::size_t x, std::size_t y) {
        const double exact = expected.levelAt(component, x, y);
        const double wanted = isFloat(format) ? exact : std::clamp(exact, 0.0, actual.topLevel(component));
        // RGB565 is rounded to bytes on the way.
        const double ofWhole = format == PixelFormat::RGB565 ? 0.8 : 0.5;
        const double ofFloat = bitsOf(format, component) == 16 ? std::abs(exact) / 2048 : 0;
        const double allowed = (isFloat(format) ? ofFloat : ofWhole) + 2e-6 * actual.topLevel(component);
        if (const double level = actual.level(component, x, y);
            mismatch.empty() && !(std::abs(level - wanted) <= allowed)) {
          mismatch = std::string(describe(format).name) + " component " + std::to_string(component) + " at " +
                     std::to_string(x) + ", " + std::to_string(y) + " is " + std::to_string(level) + ", not " +
                     std::to_string(wanted);
        }
      },
      rowStep);
  return mismatch;
}

std::vector<std::vector<double>> samplesOf(const Picture& picture, const std::optional<Picture>& mask) {
  const PixelFormat format = picture.spec.format;
  std::vector<std::vector<double>> samples(componentCount(format));
  picture.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
    const Subsampling spacing = subsamplingOf(format, component);
    const double level = picture.level(component, x, y);
    if (!std::isnan(level) && (!mask || mask->level(0, x * spacing.x, y * spacing.y) != 0)) {
      const double share = level / picture.topLevel(component);
      const double ofWhole = format == PixelFormat::RGB565 ? std::round(255 * share) : level;
      samples[component].push_back(isFloat(format) ? double{static_cast<float>(share)} : ofWhole);
    }
  });
  return samples;
}

std::vector<std::uint32_t> histogramOf(const std::vector<std::vector<double>>& samples, std::size_t bins, double low,
                                       double high) {
  std::vector<std::uint32_t> counts(samples.size() * bins);
  for (std::size_t channel = 0; channel < samples.size(); ++channel) {
    for (const double value : samples[channel]) {
      if (value >= low && value <= high) {
        const auto bin = static_cast<std::size_t>((value - low) * static_cast<double>(bins) / (high - low));
        ++counts[channel * bins + std::min(bin, bins - 1)];
      }
    }
  }
  return counts;
}

}  // namespace ferry::test
