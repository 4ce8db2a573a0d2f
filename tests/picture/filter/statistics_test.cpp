#include <algorithm>
#include <cmath>
#include <numeric>

#include "picture/filter/placed.hpp"
#include "picture/results.hpp"
#include "reference/filtered.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

std::vector<ChannelStatistics> statisticsOf(const ConstFrame& frame, const std::optional<ConstFrame>& mask = {}) {
  const auto results = upload(std::vector(channelCount(frame.format()), ChannelStatistics{7, 7, 7, 7, 7, 7}));
  REQUIRE_OK(statistics(results.borrow(), frame, Stream::getDefault(), {mask}));
  return download(results);
}

std::vector<std::uint32_t> countsOf(const ConstFrame& frame, std::size_t bins, const HistogramOptions& options = {}) {
  const auto counts = upload(std::vector<std::uint32_t>(channelCount(frame.format()) * bins, 7));
  REQUIRE_OK(histogram(counts.borrow(), frame, Stream::getDefault(), options));
  return download(counts);
}

void requireStatistics(const ChannelStatistics& actual, const std::vector<double>& samples, bool floats) {
  const double sum = std::accumulate(samples.begin(), samples.end(), 0.0);
  REQUIRE(actual.count == samples.size());
  REQUIRE(actual.wholeSum == (floats ? 0 : static_cast<std::uint64_t>(sum)));
  REQUIRE(double{actual.sum} == doctest::Approx(sum).epsilon(1e-6));
  REQUIRE(double{actual.mean} ==
          doctest::Approx(samples.empty() ? 0 : sum / static_cast<double>(samples.size())).epsilon(1e-6));
  REQUIRE(double{actual.minimum} == (samples.empty() ? 0 : std::ranges::min(samples)));
  REQUIRE(double{actual.maximum} == (samples.empty() ? 0 : std::ranges::max(samples)));
}

/// `frame` holds the picture.
void checkMeasures(const ConstFrame& frame, const Picture& picture, const std::optional<ConstFrame>& maskFrame = {}) {
  const PixelFormat format = picture.spec.format;
  INFO(describe(format).name);
  const auto mask = maskFrame ? std::optional(download(*maskFrame)) : std::nullopt;
  const std::vector samples = samplesOf(picture, mask);
  const std::vector actual = statisticsOf(frame, maskFrame);
  REQUIRE(actual.size() == samples.size());
  for (std::size_t channel = 0; channel < samples.size(); ++channel) {
    requireStatistics(actual[channel], samples[channel], isFloat(format));
  }
  const double levels = isFloat(format) ? 1 : std::exp2(std::max(bitsOf(format, 0), 8));
  REQUIRE(countsOf(frame, 64, {.mask = maskFrame}) == histogramOf(samples, 64, 0, levels));
}

TEST_CASE("every format is measured, in any storage and with a mask") {
  Random random(310);
  for (const PixelFormatInfo& info : pixelFormats()) {
    const Picture picture = randomPicture(randomSpec(random, info.format, 1, 40), random);
    const PlacedPicture placed(picture, Random(random.next()));
    checkMeasures(placed.shown(), picture);
    const Picture mask = randomMaskFor(picture.spec, random);
    checkMeasures(placed.shown(), picture, PlacedPicture(mask, Random(random.next())).shown());
  }
}

TEST_CASE("frames of several groups are measured alike wherever their rows start") {
  Random random(311);
  for (const FrameSpec& spec :
       {FrameSpec{NV12, 530, 300}, {RGB, 180, 290}, {RGBA64, 70, 290}, {RGBF16, 90, 70}, {GrayF32, 131, 530}}) {
    const Picture picture = randomPicture(spec, random);
    const UniqueFrame aligned = upload(picture);
    const UniqueFrame wider = take(uniqueFrame({spec.format, spec.width + 2, spec.height}, "wider"));
    const Frame shifted = wider->crop({2, 0, spec.width, spec.height});
    REQUIRE_OK(memcpyBlocking(shifted, aligned));
    checkMeasures(aligned, picture);
    checkMeasures(shifted, picture);
    CHECK(statisticsOf(shifted)[0].sum == statisticsOf(aligned)[0].sum);
    if (spec.format == GrayF32) {
      // It has been checked, and this says only that every backend sums in one order.
      CHECK(std::bit_cast<std::uint32_t>(statisticsOf(aligned)[0].sum) == 0x4707999B);
    }
  }
}

// It is small enough for a simulated GPU.
TEST_CASE("each build of the measures is right in chunks and cell by cell") {
  Random random(314);
  for (const PixelFormat format : {RGB, Gray10, RGBAF16, GrayF32}) {
    const Picture picture = randomPicture({format, 21, 43}, random);
    const UniqueFrame frame = upload(picture);
    checkMeasures(frame, picture);
    checkMeasures(frame, picture, upload(randomMaskFor(picture.spec, random)));
  }
}

TEST_CASE("sums of the highest level do not overflow") {
  const UniqueFrame white = take(uniqueFrame({Gray16, 520, 512}, "white"));
  REQUIRE_OK(fillBlocking(white, {1, 1, 1}));
  CHECK(statisticsOf(white)[0].wholeSum == 65535ULL * 520 * 512);
  CHECK(countsOf(white, kMaxHistogramBins).back() == 520 * 512);
}

TEST_CASE("floats of any sign are measured, and a NaN is left out") {
  const auto values = upload(std::vector{-3.0F, NAN, -0.5F, -7.0F, INFINITY, 1.0F});
  const auto firstOf = [&](std::size_t count) {
    return take(Frame::wrap({GrayF32, count, 1}, values->createSubBuffer(0, count)));
  };
  requireStatistics(statisticsOf(firstOf(4))[0], {-3, -0.5, -7}, true);
  CHECK(statisticsOf(firstOf(6))[0].maximum == INFINITY);
  CHECK(countsOf(firstOf(6), 2, {ValueRange{-7, 1}}) == std::vector<std::uint32_t>{1, 3});
}

TEST_CASE("a histogram has any number of bins over any range") {
  Random random(312);
  for (const PixelFormat format : {Gray8, BGR0, P010, RGBA64}) {
    const Picture picture = randomPicture({format, 50, 40}, random);
    const UniqueFrame frame = upload(picture);
    const auto top = static_cast<float>(picture.topLevel());
    for (const auto& [bins, range] :
         {std::pair{1U, ValueRange{0, top}}, {10, {20, 120}}, {7, {-8, 251}}, {2048, {0, top + 1}}}) {
      CHECK(countsOf(frame, bins, {range}) == histogramOf(samplesOf(picture), bins, range.low, range.high));
    }
  }
}

TEST_CASE("measures can be recorded, and those of an empty frame are zero") {
  Random random(313);
  const Picture picture = randomPicture({Gray8, 30, 30}, random);
  const UniqueFrame frame = take(uniqueFrame(picture.spec, "measured"));
  const auto results = take(uniqueBuffer<ChannelStatistics>(1, "results"));
  const auto counts = take(uniqueBuffer<std::uint32_t>(16, "counts"));
  const Stream stream = Stream::getDefault();
  const Recording measure = take(Recording::record([&] {
    FERRY_TRY(statistics(results.borrow(), frame, stream));
    return histogram(counts.borrow(), frame, stream);
  }));
  REQUIRE_OK(memcpyBlocking(frame, upload(picture)));
  REQUIRE_OK(measure.replay(stream));
  REQUIRE_OK(measure.replay(stream));
  requireStatistics(download(results)[0], samplesOf(picture)[0], false);
  CHECK(download(counts) == histogramOf(samplesOf(picture), 16, 0, 256));

  requireStatistics(statisticsOf(frame->crop({0, 0, 0, 3}))[0], {}, false);
  CHECK(countsOf(frame->crop({0, 0, 0, 3}), 2) == std::vector<std::uint32_t>{0, 0});
}

TEST_CASE("measures refuse results of the wrong size, and bad masks and ranges") {
  const Stream on = Stream::getDefault();
  const UniqueFrame frame = take(uniqueFrame({NV12, 8, 6}, "measured"));
  const auto results = take(uniqueBuffer<ChannelStatistics>(4, "results"));
  const auto counts = take(uniqueBuffer<std::uint32_t>(3 * kMaxHistogramBins + 3, "counts"));
  const Buffer<std::uint32_t> few = counts->createSubBuffer(0, 12);
  CHECK_REFUSED(statistics(results.borrow(), frame, on), "statistics", "3 channels", "4 elements");
  CHECK_REFUSED(statistics({}, frame, on), "the results");
  CHECK_REFUSED(statistics(results->createSubBuffer(0, 3), {}, on), "the source");
  CHECK_REFUSED(statistics(results->createSubBuffer(0, 3), frame, on, {frame}), "mask 8x6 nv12");
  CHECK_REFUSED(histogram(counts.borrow(), frame, on), "histogram", "65536");
  CHECK_REFUSED(histogram(counts->createSubBuffer(0, 256), frame, on), "256 elements", "3 channels");
  CHECK_REFUSED(histogram(counts->createSubBuffer(0, 0), frame, on), "0 elements");
  CHECK_REFUSED(histogram(few, take(Frame::wrap({Gray8, 8, 6}, few)), on), "overlap");
  for (const ValueRange range : {ValueRange{1, 1}, {2, 1}, {0, NAN}, {-INFINITY, 0}}) {
    CHECK_REFUSED(histogram(few, frame, on, {range}), "the range");
  }
}

}  // namespace
}  // namespace ferry::test
