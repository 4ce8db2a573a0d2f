#include "picture/format/components.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <vector>

#include "base/immortal.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Component componentAt(const PixelFormatInfo& info, std::size_t plane, std::size_t place) {
  const std::string_view letters = info.planes[plane];
  const char letter = letters[place];
  if (info.packing == Packing::BitFields) {
    const std::span below = std::span(info.fieldBits).first(place);
    return {letter, plane, 0, 1, std::reduce(below.begin(), below.end()), info.fieldBits[place], {}};
  }
  const auto step = static_cast<int>(std::ssize(letters) / std::ranges::count(letters, letter));
  const bool chroma = letter == 'U' || letter == 'V';
  return {letter, plane, static_cast<int>(place), step, info.shift, info.bits, chroma ? info.chroma : Subsampling{}};
}

std::vector<Component> listComponents(const PixelFormatInfo& info) {
  if (info.model == ColourModel::Bayer) {
    return {{info.planes[0][0], 0, 0, 1, info.shift, info.bits, {}}};
  }
  std::vector<Component> components;
  for (std::size_t plane = 0; plane < info.planeCount(); ++plane) {
    for (std::size_t place = 0; place < info.planes[plane].size(); ++place) {
      if (info.planes[plane].find(info.planes[plane][place]) == place) {
        components.push_back(componentAt(info, plane, place));
      }
    }
  }
  std::ranges::sort(components, {}, [](const Component& component) {
    const int rank = int{component.letter != 'Y'} + int{component.letter == 'A' || component.letter == 'X'};
    return std::tuple(rank, component.plane, component.first, component.lowBit);
  });
  return components;
}

struct ComponentTable : std::vector<std::vector<Component>> {
  ComponentTable() { std::ranges::transform(pixelFormats(), std::back_inserter(*this), listComponents); }
};

}  // namespace

std::span<const Component> componentsOf(const PixelFormatInfo& info) {
  return immortal<ComponentTable>()[static_cast<std::size_t>(info.format)];
}

const Component& componentFor(const PixelFormatInfo& info, char letter) {
  const std::span components = componentsOf(info);
  const auto found = std::ranges::find(components, letter, &Component::letter);
  return found != components.end() ? *found : components.front();
}

std::string colourOrderOf(const PixelFormatInfo& info) {
  if (info.model == ColourModel::Bayer) {
    // The colour of the even rows comes first.
    return info.planes[0].find('R') < 2 ? "RGB" : "BGR";
  }
  std::string letters;
  std::ranges::transform(componentsOf(info), std::back_inserter(letters), &Component::letter);
  return letters.substr(0, 3);
}

double topLevelOf(const PixelFormatInfo& info, char letter) {
  return holdsFloats(info) ? 1 : std::ldexp(1, componentFor(info, letter).bits) - 1;
}

PixelFormat shiftedBayer(const PixelFormatInfo& info, std::size_t x, std::size_t y, bool transposes) {
  std::string pattern(4, ' ');
  for (std::size_t cell = 0; cell < pattern.size(); ++cell) {
    pattern[cell] = info.planes[0][cell ^ (x % 2 + y % 2 * 2)];
  }
  if (transposes) {
    std::swap(pattern[1], pattern[2]);
  }
  const auto matches = [&](const PixelFormatInfo& other) {
    return other.planes[0] == pattern && other.bits == info.bits;
  };
  return std::ranges::find_if(pixelFormats(), matches)->format;
}

PlaneUnit unitOf(const PixelFormatInfo& info, std::size_t plane) {
  if (info.packing == Packing::V210) {
    return {{48, 1}, 128};
  }
  return {info.subsamplingOf(plane), info.texelOf(plane).bytes()};
}

}  // namespace ferry::inline FERRY_ABI::detail
