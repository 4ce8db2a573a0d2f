#include "picture/convert/convert_builds.hpp"

namespace ferry::inline FERRY_ABI::detail {

std::span<const ConversionBuild> mosaicBuilds() { return buildsOf<conversions::kMosaics>(); }

}  // namespace ferry::inline FERRY_ABI::detail
