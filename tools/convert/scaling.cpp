#include "convert/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "io/errors.hpp"
#include "io/limits.hpp"

namespace tools {
namespace {

ferry::PotentialValue<ferry::RectF> parseCrop(const std::string& text) {
  std::istringstream fields(text);
  ferry::RectF crop;
  char cross = 0;
  fields >> std::noskipws >> crop.width >> cross >> crop.height;
  for (float* const corner : {&crop.x, &crop.y}) {
    if (fields.peek() != '+' && fields.peek() != '-') {
      fields.setstate(std::ios::failbit);
    }
    fields >> *corner;
  }
  if (!fields || !fields.eof() || cross != 'x' || crop.width <= 0 || crop.height <= 0) {
    return inputError("--crop", "'{}' is not a size and a corner, like 640x480+10+20", text);
  }
  return crop;
}

std::size_t wholePixels(float side) { return static_cast<std::size_t>(std::clamp(std::round(side), 1.0F, 1e9F)); }

}  // namespace

ferry::PotentialValue<std::optional<Scaling>> scalingFor(const ConvertOptions& options) {
  if (options.resize.empty() && options.crop.empty()) {
    if (options.filter || options.fit) {
      return inputError(options.filter ? "--filter" : "--fit", "it needs --resize or --crop");
    }
    return std::optional<Scaling>();
  }
  if (!options.chroma.empty()) {
    return inputError("--chroma", "with --resize or --crop, chroma goes through --filter and follows its siting");
  }
  Scaling scaling{
      0, 0, {options.filter.value_or(ferry::ResizeFilter::Bicubic), options.fit.value_or(ferry::Fit::Stretch)}};
  if (!options.crop.empty()) {
    FERRY_TRY_ASSIGN(const ferry::RectF crop, parseCrop(options.crop));
    scaling.options.crop = crop;
    scaling.width = wholePixels(crop.width);
    scaling.height = wholePixels(crop.height);
  }
  if (options.resize.empty()) {
    FERRY_TRY(checkVideoSize("--crop", scaling.width, scaling.height));
  } else {
    FERRY_TRY_ASSIGN(std::tie(scaling.width, scaling.height), parseSize(options.resize, "--resize"));
  }
  return std::optional(scaling);
}

}  // namespace tools
