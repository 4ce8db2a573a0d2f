#include "picture/convert/convert_builds.hpp"

namespace ferry::inline FERRY_ABI::detail {

std::span<const ConversionBuild> lightBuilds() { return buildsOf<conversions::kLights>(); }

}  // namespace ferry::inline FERRY_ABI::detail
