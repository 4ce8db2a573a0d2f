#include "picture/filter/survey_kernels.hpp"

#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

template <typename Use>
Status withConstantCellType(const SurveyedPlane& plane, const Use& use) {
  switch (plane.cells.shape.cellType) {
    case kernels::CellByte:
      return use(constant<kernels::CellByte>);
    case kernels::CellWord:
      return use(constant<kernels::CellWord>);
    case kernels::CellHalf:
      return use(constant<kernels::CellHalf>);
    default:
      return use(constant<kernels::CellFloat>);
  }
}

}  // namespace

Status enqueueTallies(Encoder& encoder, const Area& tallies, const SurveyedPlane& plane) {
  return withConstantCellType(plane, [&](auto type) {
    return enqueue<kernels::tallyPlane>(encoder, plane.range, type, tallies, plane.cells, plane.mask, plane.survey);
  });
}

Status enqueueTotals(Encoder& encoder, const Area& results, const Area& tallies,
                     const kernels::ChannelTallies& channels) {
  const Range range(int{kernels::TallyItems}, 1, results.memory.bytes / sizeof(kernels::ChannelTotal));
  return enqueue<kernels::totalTallies>(encoder, range.grouped({kernels::TallyItems, 1}), results, tallies, channels);
}

Status enqueueCounts(Encoder& encoder, const Area& counts, const SurveyedPlane& plane,
                     const kernels::Binning& binning) {
  return withConstantCellType(plane, [&](auto type) {
    return enqueue<kernels::countPlane>(encoder, plane.range, type, counts, plane.cells, plane.mask, plane.survey,
                                        binning);
  });
}

}  // namespace ferry::inline FERRY_ABI::detail
