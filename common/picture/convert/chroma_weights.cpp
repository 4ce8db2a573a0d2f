#include "picture/convert/chroma_weights.hpp"

#include <algorithm>
#include <cmath>

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Where a sample lies among the two pixels that share it: 0 on the first, and 1 on the second. Along an axis that is
/// not subsampled there is none.
using Site = std::optional<float>;

Site siteAcross(const FrameSpec& spec) {
  return describe(spec.format).chroma.x == 1 ? Site{} : Site{spec.colour.siting == ChromaSiting::Centre ? 0.5F : 0};
}

/// A field's samples lie where the frame's do, but its rows are twice as far apart.
Site siteDown(const FrameSpec& spec, RowSet rows) {
  if (describe(spec.format).chroma.y == 1) {
    return {};
  }
  const float inFrame = spec.colour.siting == ChromaSiting::TopLeft ? 0 : 0.5F;
  if (rows == RowSet::All) {
    return inFrame;
  }
  return (inFrame + (rows == RowSet::BottomField ? 1.0F : 0.0F)) / 2;
}

bool interpolates(Site from, Site to) { return from && !to; }
bool decimates(Site from, Site to) { return to && from != to; }

kernels::float2 interpolationAlong(Site from, Site to) {
  return from && !to ? kernels::float2{*from / 2, (1 - *from) / 2} : kernels::float2{0, 0};
}

kernels::float4 decimationAlong(Site from, Site to) {
  const float site = to.value_or(0);
  if (from) {
    // The two middle pixels hold one sample, and those beside them the samples before and after it.
    const float samplesMoved = (site - *from) / 2;
    const float halfOfOwn = (1 - std::abs(samplesMoved)) / 2;
    return {std::max(-samplesMoved, 0.0F), halfOfOwn, halfOfOwn, std::max(samplesMoved, 0.0F)};
  }
  const auto triangle = [&](float pixel) { return std::max(2 - std::abs(pixel - site), 0.0F) / 4; };
  return {triangle(-1), triangle(0), triangle(1), triangle(2)};
}

}  // namespace

ChromaWeights chromaWeights(const FrameSpec& src, const FrameSpec& dst, RowSet rows) {
  ChromaWeights weights;
  if (describe(src.format).model == ColourModel::Gray || describe(dst.format).model == ColourModel::Gray) {
    return weights;
  }
  const Site fromX = siteAcross(src);
  const Site toX = siteAcross(dst);
  const Site fromY = siteDown(src, rows);
  const Site toY = siteDown(dst, rows);
  if (interpolates(fromX, toX) || interpolates(fromY, toY)) {
    weights.interpolation = {interpolationAlong(fromX, toX), interpolationAlong(fromY, toY)};
  }
  if (decimates(fromX, toX) || decimates(fromY, toY)) {
    weights.decimation = {decimationAlong(fromX, toX), decimationAlong(fromY, toY)};
  }
  return weights;
}

}  // namespace ferry::inline FERRY_ABI::detail
