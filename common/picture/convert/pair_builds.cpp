#include "picture/convert/convert_builds.hpp"

namespace ferry::inline FERRY_ABI::detail {

std::span<const ConversionBuild> pairBuilds() { return buildsOf<conversions::kPairs>(); }

}  // namespace ferry::inline FERRY_ABI::detail
