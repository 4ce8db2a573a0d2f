#pragma once

#include <optional>

#include <ferry/filter.hpp>

#include "picture.hpp"

// A reference for filters and statistics, in doubles and in two dimensions at once.
namespace ferry::test {

enum class SizeChange : std::uint8_t { None, Halving, Doubling };

/// The weights along one axis, for samples that stand so many pixels apart.
using AxisWeights = std::function<std::vector<double>(std::size_t spacing)>;

AxisWeights gaussianWeights(double sigma, std::size_t radius);
AxisWeights boxWeights(std::size_t radius);
AxisWeights fixedWeights(const std::vector<float>& weights);

struct Filtered {
  Picture source;
  /// Halving and doubling have their own.
  AxisWeights across{}, down{};
  SizeChange change = SizeChange::None;
  FilterEdges edges = FilterEdges::Mirror;
  std::optional<Picture> mask{};

  /// Not rounded or saturated.
  double levelAt(std::size_t component, std::size_t x, std::size_t y) const;
};

/// Describes the first sample that is further from the reference than its rounding explains, or is empty.
std::string firstFilterMismatch(const Picture& actual, const Filtered& expected, std::size_t rowStep = 1);

/// For each channel, the values of the samples that the mask lets through. Floats are as they are stored.
std::vector<std::vector<double>> samplesOf(const Picture& picture, const std::optional<Picture>& mask = {});

/// Each channel's bins in turn.
std::vector<std::uint32_t> histogramOf(const std::vector<std::vector<double>>& samples, std::size_t bins, double low,
                                       double high);

}  // namespace ferry::test
