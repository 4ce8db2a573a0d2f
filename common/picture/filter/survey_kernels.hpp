#pragma once

#include <ferry/frame_kernel.hpp>

#include "picture/filter/histogram.kernel.h"
#include "picture/filter/statistics.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

struct SurveyedPlane {
  KernelFrame cells;
  Area mask;
  kernels::Survey survey;
  Range range;
};

Status enqueueTallies(Encoder& encoder, const Area& tallies, const SurveyedPlane& plane);
Status enqueueTotals(Encoder& encoder, const Area& results, const Area& tallies,
                     const kernels::ChannelTallies& channels);
Status enqueueCounts(Encoder& encoder, const Area& counts, const SurveyedPlane& plane, const kernels::Binning& binning);

}  // namespace ferry::inline FERRY_ABI::detail
