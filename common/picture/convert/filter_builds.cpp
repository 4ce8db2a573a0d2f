#include "picture/convert/convert_builds.hpp"

namespace ferry::inline FERRY_ABI::detail {

std::span<const ConversionBuild> filterBuilds() { return buildsOf<conversions::kFilters>(); }

}  // namespace ferry::inline FERRY_ABI::detail
