#include "picture/filter/filtering.hpp"

#include <numeric>
#include <vector>

#include <ferry/pyramid.hpp>

#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/filter/cell_planes.hpp"
#include "picture/filter/separable_kernels.hpp"
#include "picture/format/components.hpp"
#include "transfer/copy/table.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

static_assert(kernels::EdgesClamp == int(FilterEdges::Clamp) && kernels::EdgesWrapX == int(FilterEdges::WrapX) &&
              kernels::MostFilterTaps == kMaxFilterTaps);

Status checkFilteredSpecs(const FrameSpec& dst, const FrameSpec& src, int scaling) {
  if (dst.format != src.format || dst.colour != src.colour) {
    return invalid("the destination is {} and the source {}; a filter does not convert, so their {} must be the same",
                   sizeAndFormat(dst), sizeAndFormat(src), dst.format != src.format ? "formats" : "colour tags");
  }
  const FrameSpec& given = scaling == kernels::Doubles ? src : dst;
  const FrameSpec& other = scaling == kernels::Doubles ? dst : src;
  if (const FrameSpec needed = scaling == kernels::KeepsSize ? other : halved(other); given != needed) {
    return invalid("the destination is {} and the source {}, so the {} must be {}x{}", sizeAndFormat(dst),
                   sizeAndFormat(src), &given == &src ? "source" : "destination", needed.width, needed.height);
  }
  return checkCanBeUpdated(dst);
}

/// Straight alpha is multiplied in on the way there, and divided out on the way back.
FrameSpec filteredAs(FrameSpec spec) {
  if (alphaModeOf(spec) == AlphaMode::Straight) {
    spec.format = PixelFormat::RGBAF32;
    spec.colour.alpha = AlphaMode::Premultiplied;
  }
  return inCellPlanes(spec);
}

float blackOfCell(const FrameSpec& spec, char letter) {
  const double padding = letter == 'X' ? topLevelOf(describe(spec.format), letter) : 0;
  return static_cast<float>(letter == 'A' || letter == 'X' ? padding : valueOfBlack(spec, letter));
}

/// As many rows as leave most of each for outputs. Tiles are whole runs, and on a GPU whole sectors of memory.
void chooseFilterTile(FilterLaunch& launch) {
  kernels::PlaneFilter& filter = launch.filter;
  const int period = launch.src.shape.componentCount;
  const int taps = kernels::tapCountOf(launch.scaling, filter.tapsAcross);
  int lines = kernels::MostTileRows;
  const int layers = filter.mask.present != 0 ? 2 : 1;
  while (lines > layers && 2 * taps * period > kernels::TileSums / lines) {
    lines /= 2;
  }
  filter.tileRows = lines / layers;
  filter.rowSums = kernels::TileSums / lines;
  const int beyondFirst = filter.rowSums / period - taps;
  const int fitting = launch.scaling == kernels::Doubles ? 2 * beyondFirst + 2
                                                         : beyondFirst / kernels::scaledOffset(launch.scaling, 1) + 1;
  const int multiple = std::lcm(std::max<int>(kernels::CellsOfRun, 32), period) / period;
  filter.tileTexels = fitting / multiple * multiple;
}

/// The planes' weights go up in one table.
Status enqueueFilteredPlanes(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const FrameRef& mask,
                             const Filtering& filtering, FilterEdges edges) {
  std::vector<FilterLaunch> launches;
  std::vector<float> weights;
  for (std::size_t plane = 0; plane < planesOf(dst).size(); ++plane) {
    kernels::PlaneFilter filter{};
    filter.mask = maskRowsOf(mask, src.spec, plane);
    filter.gain = 1;
    filter.addedTimes = filtering.addedTimes;
    filter.edges = static_cast<int>(edges);
    for (std::size_t slot = 0; const char letter : lettersOfCells(src.spec, plane)) {
      filter.blacks[slot++] = blackOfCell(src.spec, letter);
    }
    if (filtering.weightsFor) {
      const auto [across, down] = filtering.weightsFor(describe(src.spec.format).subsamplingOf(plane));
      filter.tapsAcross = static_cast<int>(across.size());
      filter.tapsDown = static_cast<int>(down.size());
      filter.gain = static_cast<float>(std::accumulate(across.begin(), across.end(), 0.0) *
                                       std::accumulate(down.begin(), down.end(), 0.0));
      weights.insert(weights.end(), across.begin(), across.end());
      weights.insert(weights.end(), down.begin(), down.end());
    }
    launches.push_back(
        {cellPlaneOf(dst, plane), cellPlaneOf(src, plane), mask.planes[0], {}, filtering.scaling, filter});
  }
  const auto enqueueAll = [&](const Area& table) {
    std::size_t offset = 0;
    for (FilterLaunch& launch : launches) {
      const auto bytes = static_cast<std::size_t>(launch.filter.tapsAcross + launch.filter.tapsDown) * sizeof(float);
      launch.weights = bytes > 0 ? partOf(table, {std::exchange(offset, offset + bytes), 0, bytes, 1}) : Area{};
      chooseFilterTile(launch);
      FERRY_TRY(enqueuePlaneFilter(encoder, launch));
    }
    return Status::OK();
  };
  return weights.empty() ? enqueueAll({}) : withTable(encoder, std::as_bytes(std::span(weights)), enqueueAll);
}

Status enqueueFiltering(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const Filtering& filtering,
                        const FilterOptions& options) {
  ScratchFrames scratch(encoder);
  FERRY_TRY_ASSIGN(const FrameRef from, fetchCellPlanes(encoder, scratch, src, filteredAs(src.spec)));
  FERRY_TRY_ASSIGN(const FrameRef mask, fetchMask(scratch, maskOf(options.mask)));
  const FrameSpec spec = filteredAs(dst.spec);
  const FrameRef rows = asRowsWherePossible(dst);
  if (spec == dst.spec && liesInCellPlanes(encoder, rows)) {
    return enqueueFilteredPlanes(encoder, rows, from, mask, filtering, options.edges);
  }
  FERRY_TRY_ASSIGN(const FrameRef standIn,
                   filtering.addedTimes != 0 ? fetchCellPlanes(encoder, scratch, dst, spec) : scratch.make(spec));
  FERRY_TRY(enqueueFilteredPlanes(encoder, standIn, from, mask, filtering, options.edges));
  return enqueueConversion(encoder, dst, standIn, kPlainConversion);
}

}  // namespace

Status submitFiltering(Submission& submission, const FrameRef& dst, const FrameRef& src, const Filtering& filtering,
                       const FilterOptions& options) {
  FERRY_TRY(checkFrames(dst, src));
  FERRY_TRY(checkFilteredSpecs(dst.spec, src.spec, filtering.scaling));
  if (options.edges > FilterEdges::WrapX) {
    return invalid("{} is none of the FilterEdges", static_cast<int>(options.edges));
  }
  if (filtering.addedTimes != 0 &&
      (!holdsFloats(describe(dst.spec.format)) || alphaModeOf(dst.spec) == AlphaMode::Straight)) {
    return invalid("the frame is {}, and a difference needs a format of floats whose alpha is not straight",
                   sizeAndFormat(dst.spec));
  }
  if (const OptionalMask mask = maskOf(options.mask)) {
    FERRY_TRY(checkGrayMask(mask, src.spec));
    FERRY_TRY(named("the mask", checkPlanesAreApart(dst, planesOf(*mask))));
    submission.reads(planesOf(*mask));
  }
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  submission.writes(planesOf(dst));
  submission.reads(planesOf(src));
  return submission.run([&](Encoder& encoder) { return enqueueFiltering(encoder, dst, src, filtering, options); });
}

}  // namespace ferry::inline FERRY_ABI::detail
