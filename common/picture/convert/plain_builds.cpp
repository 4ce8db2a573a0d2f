#include "picture/convert/convert_builds.hpp"

namespace ferry::inline FERRY_ABI::detail {

std::span<const ConversionBuild> plainBuilds() { return buildsOf<conversions::kPlain>(); }

}  // namespace ferry::inline FERRY_ABI::detail
