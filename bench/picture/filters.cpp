// Statistics, histograms, blurs, the steps of pyramids, and an application's own kernel on frames.

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>

#include "peers.hpp"
#include "picture/frame_job.hpp"
#include "picture/own_kernel.hpp"
#include "reference/filtered.hpp"

namespace ferry::bench {
namespace {

using enum PixelFormat;
using test::Picture;

/// The luma of a Kodak test picture, repeated.
Picture photographAt8K(const std::filesystem::path& footage) {
  constexpr Size kPhotograph{768, 512};
  std::ifstream file(footage / "video/kodim23_yuv420_8bpc.y4m", std::ios::binary);
  std::string luma(kPhotograph.width * kPhotograph.height, 0);
  std::string header;
  if (!std::getline(std::getline(file, header), header).read(luma.data(), std::ssize(luma))) {
    throw std::runtime_error("FERRY_TEST_DATA lacks the photograph");
  }
  Picture picture({Gray8, k8K.width, k8K.height});
  for (std::size_t at = 0; at < picture.bytes.size(); ++at) {
    picture.bytes[at] = static_cast<std::uint8_t>(
        luma[at / k8K.width % kPhotograph.height * kPhotograph.width + at % kPhotograph.width]);
  }
  return picture;
}

/// Adds `measure(measures, frame)` for copies of the picture, and gives the first one's measures.
template <typename Result, typename Measure>
std::vector<Result> measureCopies(Workload& workload, const std::vector<Frame>& frames, std::size_t count,
                                  const Measure& measure) {
  const Buffer<Result> measures = workload.keep(take(uniqueBuffer<Result>(count, "results"))).borrow();
  for (const Frame& frame : frames) {
    workload.ferry.calls.emplace_back([=] { require(measure(measures, frame)); });
  }
  workload.limitByCopy(frames.front().spec().packedBytes());
  workload.timed = onGpu() ? Timed::DeviceOnly : Timed::UntilDone;
  workload.ferry.calls.front()();
  std::vector<Result> first(count);
  require(memcpyBlocking(first, measures));
  return first;
}

void setUpHistogram(Workload& workload, const Picture& picture) {
  const std::vector<Frame> frames = copiesOf(workload, picture, setsFor(picture.bytes.size()));
  const std::vector counts = measureCopies<std::uint32_t>(
      workload, frames, 256 * channelCount(picture.spec.format),
      [on = workload.stream.borrow()](auto into, const Frame& frame) { return histogram(into, frame, on); });
  const double levels = test::isFloat(picture.spec.format) ? 1 : picture.topLevel() + 1;
  requireNoMismatch(counts == test::histogramOf(samplesOf(picture), 256, 0, levels) ? "" : "the counts are wrong");
  if (picture.spec.format == Gray8) {
    addPeerHistogram(workload, frames);
  }
}

void setUpStatistics(Workload& workload, const FrameSpec& spec) {
  const Picture picture = randomPicture(spec);
  const std::vector measures = measureCopies<ChannelStatistics>(
      workload, copiesOf(workload, picture, setsFor(picture.bytes.size())), channelCount(spec.format),
      [on = workload.stream.borrow()](auto into, const Frame& frame) { return statistics(into, frame, on); });
  for (std::size_t channel = 0; const std::vector<double>& samples : samplesOf(picture)) {
    const ChannelStatistics& own = measures[channel++];
    const bool right = std::abs(double{own.sum} / std::accumulate(samples.begin(), samples.end(), 0.0) - 1) < 1e-6 &&
                       double{own.minimum} == std::ranges::min(samples) &&
                       double{own.maximum} == std::ranges::max(samples);
    requireNoMismatch(right ? "" : "the statistics are wrong");
  }
}

SetUp gaussianAt4K(PixelFormat format, std::size_t radius, bool withPeer = false) {
  const Gaussian gaussian{static_cast<float>(radius) / 3, radius};
  const test::AxisWeights weights = test::gaussianWeights(gaussian.sigma, radius);
  const auto bind = [=](Workload& workload, const Frame& dst, const Frame& src) {
    if (withPeer) {
      const std::vector<double> exact = weights(1);
      addPeerGaussian(workload, dst, src, {exact.begin(), exact.end()});
    }
    return [=](Stream on) { return gaussianBlur(dst, src, gaussian, on); };
  };
  return setUpFor(
      {at4K(format), at4K(format), bind, [=](const Picture& result, const Picture& source, const Picture& /*before*/) {
         return firstFilterMismatch(result, {source, weights, weights}, kRowStepOfChecks);
       }});
}

SetUp pyramidStepAt4K(PixelFormat format, test::SizeChange change) {
  const bool halves = change == test::SizeChange::Halving;
  const FrameSpec large = at4K(format);
  return setUpFor({halves ? large : halved(large), halves ? halved(large) : large,
                   withFrames([=](const Frame& dst, const Frame& src, Stream on) {
                     return halves ? halveFrame(dst, src, on) : doubleFrame(dst, src, on);
                   }),
                   [=](const Picture& result, const Picture& source, const Picture& /*before*/) {
                     return firstFilterMismatch(result, {.source = source, .change = change}, kRowStepOfChecks);
                   }});
}

SetUp ownKernel(const FrameSpec& from, PixelFormat to) {
  return setUpFor(
      {from,
       {to, from.width, from.height},
       withFrames([](const Frame& dst, const Frame& src, Stream on) { return applyGain(dst, src, 0.75F, on); }),
       [](const Picture& result, const Picture& source, const Picture& /*before*/) {
         const auto dimmed = [&](std::size_t x, std::size_t y) {
           const auto [red, green, blue, alpha] = source.colourAt(x, y);
           return test::Pixel{0.75 * red, 0.75 * green, 0.75 * blue, alpha};
         };
         return firstMismatch(result, dimmed, 0.55, ColourMatrix::BT709, kRowStepOfChecks);
       }});
}

void sweepFilters(const Measure& measure) {
  for (const PixelFormat format : {Gray8, RGB, RGBA, NV12, P010, RGBAF16, GrayF32}) {
    for (const auto& [label, setUp] : std::initializer_list<std::pair<const char*, SetUp>>{
             {"statistics", [=](Workload& workload) { setUpStatistics(workload, at4K(format)); }},
             {"histogram", [=](Workload& workload) { setUpHistogram(workload, randomPicture(at4K(format))); }},
             {"blur_5", gaussianAt4K(format, 2)},
             {"blur_13", gaussianAt4K(format, 6)},
             {"blur_49", gaussianAt4K(format, 24)},
             {"halve", pyramidStepAt4K(format, test::SizeChange::Halving)},
             {"double", pyramidStepAt4K(format, test::SizeChange::Doubling)},
             {"own_kernel", ownKernel(at4K(format), format)}}) {
      Workload workload;
      setUp(workload);
      measure(fmt::format("{}_{}", describe(format).name, label), workload);
    }
  }
}

}  // namespace

void addFilterCases() {
  if (const char* const footage = std::getenv("FERRY_TEST_DATA")) {
    addCase("histogram_gray_8k", [=](Workload& workload) { setUpHistogram(workload, photographAt8K(footage)); });
  }
  addCase("histogram_gray_8k_flat",
          [](Workload& workload) { setUpHistogram(workload, Picture({Gray8, k8K.width, k8K.height})); });
  addCase("statistics_rgba_8k", [](Workload& workload) { setUpStatistics(workload, {RGBA, k8K.width, k8K.height}); });
  addCase("blur_rgba_4k", gaussianAt4K(RGBA, 6, true));
  addCase("halve_rgba_4k", pyramidStepAt4K(RGBA, test::SizeChange::Halving));
  addCase("double_rgba_4k", pyramidStepAt4K(RGBA, test::SizeChange::Doubling));
  addCase("own_kernel_nv12_8k", ownKernel({NV12, k8K.width, k8K.height}, RGBA));
  if (onGpu()) {
    addSweep("filters_4k", Against::Limit, sweepFilters);
  }
}

}  // namespace ferry::bench
