// Operations on frames, each against the reference that the test suite uses.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "info/checks.hpp"
#include "reference/filtered.hpp"
#include "reference/light.hpp"
#include "reference/overlaid.hpp"
#include "reference/resized.hpp"
#include "reference/scene.hpp"
#include "reference/warped.hpp"

namespace tools {
namespace {

using namespace ferry;
using enum PixelFormat;
using test::Picture;

constexpr std::size_t kWidth = 64;
constexpr std::size_t kHeight = 24;

FrameSpec usual(PixelFormat format, ColourTags tags = {}) { return {format, kWidth, kHeight, tags}; }

/// Its levels lie `spread` of the way from the middle to either end.
Picture noisePicture(const FrameSpec& spec, double spread = 1) {
  Picture picture(spec);
  std::minstd_rand random(static_cast<unsigned>(spec.format) + 1);
  picture.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
    const double share = 0.5 + spread * (static_cast<double>(random() % 1001) / 1000 - 0.5);
    picture.setLevel(component, x, y, std::round(share * picture.topLevel(component)));
  });
  return picture;
}

PotentialValue<UniqueFrame> frameOf(const Picture& picture, Stream stream,
                                    FrameStorage storage = FrameStorage::Pitched) {
  FERRY_TRY_ASSIGN(UniqueFrame frame, uniqueFrame(picture.spec, "self-test", storage));
  FERRY_TRY_ASSIGN(const ConstFrame onHost, ConstFrame::wrap(picture.spec, picture.bytes));
  FERRY_TRY(memcpyBlocking(frame, onHost, stream));
  return frame;
}

struct FrameJob {
  Picture source;
  FrameSpec result;
  std::function<Status(const Frame& dst, const ConstFrame& src, Stream)> work;
  std::function<std::string(const Picture& result, const Picture& source)> mismatch;
  FrameStorage storage = FrameStorage::Pitched;
};

/// The destination starts as its `noisePicture`.
Check frameCheck(std::string_view operation, const FrameJob& job) {
  const auto run = [job](Stream stream) -> Mismatch {
    Picture result = noisePicture(job.result);
    FERRY_TRY_ASSIGN(const UniqueFrame src, frameOf(job.source, stream, job.storage));
    FERRY_TRY_ASSIGN(const UniqueFrame dst, frameOf(result, stream, job.storage));
    FERRY_TRY(job.work(dst, src, stream));
    FERRY_TRY_ASSIGN(const Frame onHost, Frame::wrap(result.spec, result.bytes));
    FERRY_TRY(memcpyBlocking(onHost, dst, stream));
    return job.mismatch(result, job.source);
  };
  return {
      fmt::format("{}, {} to {}", operation, describe(job.source.spec.format).name, describe(job.result.format).name),
      run, job.storage == FrameStorage::Surfaces};
}

void addConversions(std::vector<Check>& checks) {
  const auto add = [&](const char* name, PixelFormat from, PixelFormat to, const ferry::ConvertOptions& options,
                       FrameStorage storage = FrameStorage::Pitched) {
    checks.push_back(frameCheck(
        name, {noisePicture(usual(from)), usual(to),
               [=](const Frame& dst, const ConstFrame& src, Stream on) { return convert(dst, src, on, options); },
               [=](const Picture& result, const Picture& source) { return firstMismatch(result, source, options); },
               storage}));
  };
  add("conversion", NV12, RGBA, {});
  add("conversion", RGB, I420, {});
  add("conversion with nearest chroma", YUY2, NV12, test::kNoOptions);
  add("demosaic", BayerRGGB, RGB, {});
  add("conversion between surfaces", NV12, RGBA, test::kNoOptions, FrameStorage::Surfaces);

  constexpr ColourTags kHdr{
      .matrix = ColourMatrix::BT2020, .transfer = TransferFunction::PQ, .primaries = ColourPrimaries::BT2020};
  constexpr ColourTags kSdr{.transfer = TransferFunction::BT709, .primaries = ColourPrimaries::BT709};
  const auto mismatchOfLight = [=](const Picture& result, const Picture& source) {
    const auto relitAt = [&](std::size_t x, std::size_t y) { return test::relit(source.colourAt(x, y), {kSdr, kHdr}); };
    return firstMismatch(result, relitAt, 0.6, kSdr.matrix);
  };
  checks.push_back(frameCheck(
      "tone mapping",
      {noisePicture(usual(P010, kHdr), 0.02), usual(NV12, kSdr),
       [](const Frame& dst, const ConstFrame& src, Stream on) { return convert(dst, src, on); }, mismatchOfLight}));
}

void addScalings(std::vector<Check>& checks) {
  const auto add = [&](const char* name, PixelFormat from, const FrameSpec& to, const ResizeOptions& options) {
    checks.push_back(frameCheck(
        name,
        {noisePicture(usual(from)), to,
         [=](const Frame& dst, const ConstFrame& src, Stream on) { return resize(dst, src, on, options); },
         [=](const Picture& result, const Picture& source) { return firstResizeMismatch(result, source, options); }}));
  };
  add("halving", NV12, {NV12, kWidth / 2, kHeight / 2}, {});
  add("bilinear scaling", RGB, {RGB, 81, 17}, {});
  add("Lanczos scaling", NV12, {NV12, 40, 14}, {ResizeFilter::Lanczos});
  add("bicubic letterbox", NV12, {RGBA, 30, 16}, {ResizeFilter::Bicubic, Fit::Letterbox});

  checks.push_back({"a tensor from a box on the device", [](Stream stream) -> Mismatch {
                      const Picture source = noisePicture(usual(NV12));
                      TensorSpec spec{.width = 16, .height = 12, .scale = 1 / 255.0F, .mean = {0.5F, 0.4F, 0.3F}};
                      FERRY_TRY_ASSIGN(const UniqueFrame src, frameOf(source, stream));
                      FERRY_TRY_ASSIGN(const auto box, upload(std::vector{5.0F, 3.0F, 45.0F, 20.0F}, stream));
                      FERRY_TRY_ASSIGN(const auto tensor, uniqueBuffer<float>(spec.elementsPerPicture(), "self-test"));
                      FERRY_TRY(boxesToTensor(tensor, src, {box.borrow(), 1}, spec, stream));
                      FERRY_TRY_ASSIGN(const std::vector<float> elements, download(tensor, stream));
                      spec.resize.crop = RectF{5, 3, 40, 17};
                      return firstResizeMismatch(test::pictureIn(elements), source, spec);
                    }});
}

void addGeometry(std::vector<Check>& checks) {
  checks.push_back(frameCheck(
      "quarter turn",
      {noisePicture(usual(RGBA)),
       {RGBA, kHeight, kWidth},
       [](const Frame& dst, const ConstFrame& src, Stream on) { return orient(dst, src, Orientation::Rotate90, on); },
       [](const Picture& result, const Picture& source) {
         return firstWarpMismatch(
             result, {source, test::positionsOf(Orientation::Rotate90, source.spec), {.border = Border::Clamp}});
       }}));
  constexpr PerspectiveMatrix kMatrix{{1.05, -0.1, 2, 0.12, 0.9, -1, 1e-3, 2e-3, 1}, MatrixDirection::OutputToSource};
  checks.push_back(frameCheck("warp", {noisePicture(usual(RGB)), usual(RGB),
                                       [=](const Frame& dst, const ConstFrame& src, Stream on) {
                                         return warpPerspective(dst, src, kMatrix, on);
                                       },
                                       [=](const Picture& result, const Picture& source) {
                                         return firstWarpMismatch(result, {source, test::positionsOf(kMatrix.rows)});
                                       }}));
  checks.push_back(frameCheck(
      "layer", {noisePicture({RGBA, 40, 14, {.alpha = AlphaMode::Straight}}), usual(NV12),
                [](const Frame& dst, const ConstFrame& src, Stream on) { return blend(dst, {{src, 3, 5}}, on); },
                [](const Picture& result, const Picture& source) {
                  const std::array covers{test::coverOf({{}, 3, 5}, source, nullptr, result.spec)};
                  return firstOverlayMismatch(result, noisePicture(result.spec), covers);
                }}));
  constexpr StyledBox kOutline{{5, 3, 40, 17}, {{1, 0.5F, 0, 0.75F}, 2}};
  checks.push_back(frameCheck(
      "rectangle",
      {noisePicture(usual(NV12)), usual(NV12),
       [=](const Frame& dst, const ConstFrame& /*src*/, Stream on) { return drawRectangles(dst, {kOutline}, on); },
       [=](const Picture& result, const Picture& before) {
         return firstOverlayMismatch(result, before, std::array{test::coverOf(kOutline)});
       }}));
}

Mismatch mismatchOfMeasures(Stream stream) {
  constexpr std::size_t kBins = 16;
  const Picture source = noisePicture(usual(RGBA));
  const std::vector samples = samplesOf(source);
  FERRY_TRY_ASSIGN(const UniqueFrame src, frameOf(source, stream));
  FERRY_TRY_ASSIGN(const auto measures, uniqueBuffer<ChannelStatistics>(samples.size(), "self-test"));
  FERRY_TRY_ASSIGN(const auto counts, uniqueBuffer<std::uint32_t>(samples.size() * kBins, "self-test"));
  FERRY_TRY(statistics(measures.borrow(), src, stream));
  FERRY_TRY(histogram(counts.borrow(), src, stream));
  FERRY_TRY_ASSIGN(const auto measured, download(measures, stream));
  FERRY_TRY_ASSIGN(const auto counted, download(counts, stream));
  for (std::size_t channel = 0; channel < samples.size(); ++channel) {
    const std::vector<double>& own = samples[channel];
    if (static_cast<double>(measured[channel].wholeSum) != std::accumulate(own.begin(), own.end(), 0.0) ||
        double{measured[channel].minimum} != std::ranges::min(own) ||
        double{measured[channel].maximum} != std::ranges::max(own)) {
      return fmt::format("the sum, the minimum or the maximum of channel {} is wrong", channel);
    }
  }
  return std::string(counted == test::histogramOf(samples, kBins, 0, 256) ? "" : "the counts are wrong");
}

void addFilters(std::vector<Check>& checks) {
  checks.push_back(frameCheck(
      "blur", {noisePicture(usual(RGB)), usual(RGB),
               [](const Frame& dst, const ConstFrame& src, Stream on) { return gaussianBlur(dst, src, {1, 2}, on); },
               [](const Picture& result, const Picture& source) {
                 return firstFilterMismatch(result, {source, test::gaussianWeights(1, 2), test::gaussianWeights(1, 2)});
               }}));
  checks.push_back(frameCheck(
      "pyramid", {noisePicture(usual(GrayF32)), halved(usual(GrayF32)),
                  [](const Frame& dst, const ConstFrame& src, Stream on) { return halveFrame(dst, src, on); },
                  [](const Picture& result, const Picture& source) {
                    return firstFilterMismatch(result, {.source = source, .change = test::SizeChange::Halving});
                  }}));
  checks.push_back({"statistics and histogram", mismatchOfMeasures});
}

Mismatch mismatchOfFlow(Stream stream) {
  constexpr FlowVector kMotion{1.5F, -1};
  const FlowSpec spec{
      .width = 48, .height = 32, .grid = 4, .quality = FlowQuality::Fast, .engine = FlowEngine::Portable};
  const FieldShape shape = spec.fieldShape();
  FERRY_TRY_ASSIGN(FlowSession session, FlowSession::create(spec));
  for (const FlowVector moved : {FlowVector{}, kMotion}) {
    Picture picture({Gray8, spec.width, spec.height});
    picture.bytes = test::paintMoved(spec.width, spec.height, moved);
    FERRY_TRY_ASSIGN(const UniqueFrame frame, frameOf(picture, stream));
    FERRY_TRY(session.push(frame, stream));
  }
  FERRY_TRY_ASSIGN(const auto field, uniqueField<FlowVector>(shape, "self-test"));
  FERRY_TRY(session.estimate(field, stream));
  std::vector<FlowVector> cells(shape.rows() * shape.columns());
  FERRY_TRY(memcpyBlocking(cells, field->cells(), stream));
  const double error = test::meanError(cells, shape, kMotion);
  return error < 0.5 ? std::string() : fmt::format("it is off by {} pixels on average", error);
}

}  // namespace

void addPictureChecks(std::vector<Check>& checks) {
  checks.push_back({"optical flow", mismatchOfFlow});
  addConversions(checks);
  addScalings(checks);
  addGeometry(checks);
  addFilters(checks);
}

}  // namespace tools
