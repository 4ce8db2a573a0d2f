#pragma once

#include <cstddef>
#include <vector>

#include <ferry/tensor_view.hpp>

namespace ferry::inline FERRY_ABI {

inline constexpr std::size_t kMaxRegions = std::size_t{1} << 20U;

/// A box of elements to copy. With no axes it is one element.
struct Region {
  Extents size{};
  Placement dst{};
  Placement src{};
  /// Which of the sources it reads.
  std::size_t source = 0;
};

namespace detail {

/// Regions, of which neighbours that differ only in their places share a form. Long lists are mostly such.
struct Regions {
  struct Place {
    std::size_t form;
    std::size_t dstOffset;
    std::size_t srcOffset;
    std::size_t source;
  };

  /// With offsets of 0.
  std::vector<Region> forms{};
  std::vector<Place> places{};

  Regions() = default;
  Regions(const std::vector<Region>& regions) {
    places.reserve(regions.size());
    for (const Region& region : regions) {
      push_back(region);
    }
  }

  void push_back(const Region& region) {
    if (forms.empty() || forms.back().size != region.size || forms.back().dst.strides != region.dst.strides ||
        forms.back().src.strides != region.src.strides) {
      forms.push_back({region.size, {0, region.dst.strides}, {0, region.src.strides}});
    }
    places.push_back({forms.size() - 1, region.dst.offset, region.src.offset, region.source});
  }

  std::size_t size() const { return places.size(); }

  Region operator[](std::size_t index) const {
    const auto [form, dstOffset, srcOffset, source] = places[index];
    return {forms[form].size, {dstOffset, forms[form].dst.strides}, {srcOffset, forms[form].src.strides}, source};
  }
};

}  // namespace detail
}  // namespace ferry::inline FERRY_ABI
