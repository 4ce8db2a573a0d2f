#include <ferry/pyramid.hpp>

#include "picture/filter/filtering.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

Status pyramidStep(std::string_view name, const Frame& dst, const ConstFrame& src, const detail::Filtering& filtering,
                   Stream stream, const FilterOptions& options) {
  return detail::Submission::async(name, stream)
      .perform(detail::submitFiltering, detail::Access::ref(dst), detail::Access::ref(src), filtering, options);
}

}  // namespace

Status halveFrame(const Frame& dst, const ConstFrame& src, Stream stream, const FilterOptions& options) {
  return pyramidStep("halveFrame", dst, src, {kernels::Halves}, stream, options);
}

Status doubleFrame(const Frame& dst, const ConstFrame& src, Stream stream, const FilterOptions& options) {
  return pyramidStep("doubleFrame", dst, src, {kernels::Doubles}, stream, options);
}

Status subtractDoubled(const Frame& frame, const ConstFrame& src, Stream stream, const FilterOptions& options) {
  return pyramidStep("subtractDoubled", frame, src, {.scaling = kernels::Doubles, .addedTimes = -1}, stream, options);
}

Status addDoubled(const Frame& frame, const ConstFrame& src, Stream stream, const FilterOptions& options) {
  return pyramidStep("addDoubled", frame, src, {.scaling = kernels::Doubles, .addedTimes = 1}, stream, options);
}

}  // namespace ferry::inline FERRY_ABI
