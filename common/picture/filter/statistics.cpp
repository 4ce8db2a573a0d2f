#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <ferry/statistics.hpp>

#include "picture/filter/cell_planes.hpp"
#include "picture/filter/survey_kernels.hpp"
#include "picture/format/components.hpp"
#include "runtime/allocation/allocations.hpp"
#include "transfer/fill/route_fill.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

static_assert(sizeof(ChannelStatistics) == sizeof(kernels::ChannelTotal));

/// Their letters, as `lettersOfCells` has them.
std::string_view channelsOf(const PixelFormatInfo& info) {
  if (info.model == ColourModel::Gray || info.model == ColourModel::Bayer) {
    return "Y";
  }
  return std::string_view(info.model == ColourModel::YUV ? "YUVA" : "RGBA").substr(0, info.hasAlpha() ? 4 : 3);
}

SurveyedPlane surveyOf(const FrameRef& frame, const FrameRef& mask, std::size_t plane) {
  const KernelFrame cells = cellPlaneOf(frame, plane);
  const int type = cells.shape.cellType;
  const Area& rows = frame.planes[plane];
  const auto pastChunk = static_cast<int>(rows.memory.address.offset % kernels::StripBytes);
  kernels::Survey survey{maskRowsOf(mask, frame.spec, plane), 0, 0};
  // Moving the strips would change the order in which floats are summed.
  if (rows.layout.pitchBytes % kernels::StripBytes == 0 && (pastChunk == 0 || !kernels::holdsFloats(type))) {
    survey.cellsBefore = pastChunk / kernels::bytesOfCell(type);
    survey.inChunks = 1;
  }
  survey.inChunks = int{(survey.inChunks != 0 || backend::kRunsOnHost) && survey.mask.present == 0};
  const int strips = divideRoundingUp(cells.shape.width + survey.cellsBefore, kernels::lanesOfChunk(type));
  const int bands = divideRoundingUp<int>(cells.shape.height, kernels::RowsOfBand);
  const Range range(roundUp<int>(strips, kernels::StripsAcross), bands * kernels::StripsDown);
  return {cells, mask.planes[0], survey, range.grouped({kernels::StripsAcross, kernels::StripsDown})};
}

struct SurveyedFrame {
  FrameSpec spec;
  std::vector<SurveyedPlane> planes;
};

/// Zeroes the results of an empty frame, and calls `measure(Encoder&, const SurveyedFrame&)` for any other.
template <typename Measure>
Status submitSurvey(Submission& submission, const Area& results, const FrameRef& src, const OptionalMask& mask,
                    const Measure& measure) {
  if (results.memory.device != submission.device()) {
    return invalid("the results {} are on device {}, and the stream on device {}", nameOf(results.memory),
                   results.memory.device, submission.device());
  }
  FERRY_TRY(checkGrayMask(mask, src.spec));
  for (const FrameRef& read : {src, mask.value_or(src)}) {
    if (std::ranges::any_of(planesOf(read), [&](const Area& plane) { return shareBytes(plane, results); })) {
      return invalid("the results {} and the frame {} overlap", nameOf(results.memory), nameOf(read.planes[0].memory));
    }
    submission.reads(planesOf(read));
  }
  submission.writes(results);
  return submission.run([&](Encoder& encoder) {
    if (isEmpty(src.spec)) {
      return enqueueFill(encoder, results, std::array<std::byte, 4>{});
    }
    ScratchFrames scratch(encoder);
    FERRY_TRY_ASSIGN(const FrameRef frame, fetchCellPlanes(encoder, scratch, src, inCellPlanes(src.spec)));
    FERRY_TRY_ASSIGN(const FrameRef fetchedMask, fetchMask(scratch, mask));
    SurveyedFrame surveyed{frame.spec, {}};
    for (std::size_t plane = 0; plane < planesOf(frame).size(); ++plane) {
      surveyed.planes.push_back(surveyOf(frame, fetchedMask, plane));
    }
    return measure(encoder, surveyed);
  });
}

Status enqueueStatistics(Encoder& encoder, const Area& results, const SurveyedFrame& frame) {
  const PixelFormatInfo& info = describe(frame.spec.format);
  std::vector<long> firsts{0};
  for (const SurveyedPlane& plane : frame.planes) {
    firsts.push_back(firsts.back() + plane.range.x * plane.range.y / kernels::TallyItems * kernels::SlotsOfTexel);
  }
  const auto bytesOf = [](long tallies) { return static_cast<std::size_t>(tallies) * sizeof(kernels::Tally); };
  FERRY_TRY_ASSIGN(const Scratch scratch,
                   Scratch::allocate(encoder, MemoryKind::Device, bytesOf(firsts.back()), "frame's partial sums"));
  const Area tallies = asRow(scratch.memory());
  kernels::ChannelTallies channels{{}, {}, int{holdsFloats(info)}, 0};
  for (std::size_t plane = 0; plane < frame.planes.size(); ++plane) {
    const ByteRect own{bytesOf(firsts[plane]), 0, bytesOf(firsts[plane + 1] - firsts[plane]), 1};
    FERRY_TRY(enqueueTallies(encoder, partOf(tallies, own), frame.planes[plane]));
    for (long slot = 0; const char letter : lettersOfCells(frame.spec, plane)) {
      if (const std::size_t channel = channelsOf(info).find(letter); channel != std::string_view::npos) {
        channels.firsts[channel] = firsts[plane] + slot;
        channels.ends[channel] = firsts[plane + 1];
      }
      ++slot;
    }
  }
  return enqueueTotals(encoder, results, tallies, channels);
}

Status measureFrame(Submission& submission, const MemoryRef& results, const FrameRef& src, const OptionalMask& mask) {
  FERRY_TRY(checkFrame(src, "the source"));
  FERRY_TRY(checkLive(results, "the results"));
  const std::size_t channels = channelCount(src.spec.format);
  if (results.bytes != channels * sizeof(ChannelStatistics)) {
    return invalid("{} has {} channels, and the results {} have {} elements", sizeAndFormat(src.spec), channels,
                   nameOf(results), results.bytes / sizeof(ChannelStatistics));
  }
  return submitSurvey(submission, asRow(results), src, mask, [&](Encoder& encoder, const SurveyedFrame& frame) {
    return enqueueStatistics(encoder, asRow(results), frame);
  });
}

Status enqueueHistogram(Encoder& encoder, const Area& counts, const SurveyedFrame& frame, kernels::Binning binning) {
  FERRY_TRY(enqueueFill(encoder, counts, std::array<std::byte, 4>{}));
  for (std::size_t plane = 0; plane < frame.planes.size(); ++plane) {
    for (std::size_t slot = 0; const char letter : lettersOfCells(frame.spec, plane)) {
      const std::size_t channel = channelsOf(describe(frame.spec.format)).find(letter);
      binning.firstBins[slot++] = channel == std::string_view::npos ? -1 : static_cast<int>(channel) * binning.bins;
    }
    const kernels::FrameShape& shape = frame.planes[plane].cells.shape;
    const int counters = shape.cellType == kernels::CellByte ? 256 : binning.bins;
    binning.counters = counters * shape.componentCount <= kernels::MostGroupCounters ? counters : 0;
    FERRY_TRY(enqueueCounts(encoder, counts, frame.planes[plane], binning));
  }
  return Status::OK();
}

ValueRange allValuesOf(const FrameSpec& spec) {
  const PixelFormatInfo& info = describe(inCellPlanes(spec).format);
  return {0, holdsFloats(info) ? 1 : std::ldexp(1.0F, info.bits)};
}

Status countFrame(Submission& submission, const MemoryRef& counts, const FrameRef& src,
                  const HistogramOptions& options) {
  FERRY_TRY(checkFrame(src, "the source"));
  FERRY_TRY(checkLive(counts, "the counts"));
  const std::size_t channels = channelCount(src.spec.format);
  const std::size_t elements = counts.bytes / sizeof(std::uint32_t);
  const std::size_t bins = elements / channels;
  if (elements % channels != 0 || bins < 1 || bins > kMaxHistogramBins) {
    return invalid("the counts {} have {} elements, and need from 1 to {} for each of the {} channels of {}",
                   nameOf(counts), elements, kMaxHistogramBins, channels, sizeAndFormat(src.spec));
  }
  if (src.spec.width * src.spec.height > std::numeric_limits<std::uint32_t>::max()) {
    return invalid("{} has more pixels than a 32-bit bin can count", sizeAndFormat(src.spec));
  }
  const auto [low, high] = options.range.value_or(allValuesOf(src.spec));
  if (const bool usable = low < high && std::isfinite((high - low) * static_cast<float>(bins)); !usable) {
    return invalid("the range is {} to {}, and must be finite and not empty", low, high);
  }
  const kernels::Binning binning{{}, low, high, static_cast<int>(bins), 0};
  return submitSurvey(submission, asRow(counts), src, maskOf(options.mask),
                      [&](Encoder& encoder, const SurveyedFrame& frame) {
                        return enqueueHistogram(encoder, asRow(counts), frame, binning);
                      });
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

using detail::Access;
using detail::Submission;

std::size_t channelCount(PixelFormat format) {
  return describe(format).planeCount() == 0 ? 0 : detail::channelsOf(describe(format)).size();
}

Status statistics(Buffer<ChannelStatistics> results, const ConstFrame& src, Stream stream,
                  const StatisticsOptions& options) {
  return Submission::async("statistics", stream)
      .perform(detail::measureFrame, Access::ref(results), Access::ref(src), detail::maskOf(options.mask));
}

Status histogram(Buffer<std::uint32_t> counts, const ConstFrame& src, Stream stream, const HistogramOptions& options) {
  return Submission::async("histogram", stream)
      .perform(detail::countFrame, Access::ref(counts), Access::ref(src), options);
}

}  // namespace ferry::inline FERRY_ABI
