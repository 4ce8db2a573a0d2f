#include "picture/convert/plan_conversion.hpp"

#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/format/components.hpp"
#include "picture/light/plan_light.hpp"
#include "picture/samples/kernel_frames.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// What a plan depends on. The specs have no size.
struct Request {
  FrameSpec dst;
  FrameSpec src;
  ConvertOptions options;
  RowSet rows;

  bool operator==(const Request&) const = default;
};

kernels::AlphaChange alphaChangeOf(const FrameSpec& dst, const FrameSpec& src) {
  const AlphaMode from = alphaModeOf(src);
  const AlphaMode to = alphaModeOf(dst);
  kernels::AlphaChange alpha{};
  if (from == to || from == AlphaMode::Independent || to == AlphaMode::Independent) {
    return alpha;
  }
  alpha.change = to == AlphaMode::Premultiplied ? kernels::AlphaMultiplied : kernels::AlphaDivided;
  for (std::size_t index = 0; const char letter : colourOrderOf(describe(src.format))) {
    alpha.black[index++] = static_cast<float>(valueOfBlack(src, letter));
  }
  return alpha;
}

kernels::SensorCorrection sensorCorrectionOf(const PixelFormatInfo& info, const BayerOptions& options) {
  kernels::SensorCorrection sensor{};
  sensor.black = options.blackLevel;
  sensor.white = static_cast<float>(topLevelOf(info, 'G'));
  sensor.applies = int{correctsSensor(options)};
  const std::array balance{options.whiteBalance.red, options.whiteBalance.green, options.whiteBalance.blue};
  for (std::size_t index = 0; const char letter : info.planes[0]) {
    sensor.gains[index++] =
        balance[std::string_view("RGB").find(letter)] * sensor.white / (sensor.white - sensor.black);
  }
  return sensor;
}

/// Makes the map of chroma take the sum of the pixels that a sample covers. Dividing by 2 or 4 changes no rounding.
void takeSums(kernels::ColourMap& colours, Subsampling covered) {
  const auto count = static_cast<float>(covered.x * covered.y);
  for (kernels::float4& weights : std::span(colours.weights).subspan(1, 2)) {
    weights = {weights.x / count, weights.y / count, weights.z / count, weights.w};
  }
}

void planChangeOfLight(ConversionPlan& plan, const Request& request) {
  const auto& [dst, src, options, rows] = request;
  plan.writing = plan.writing == kernels::WriteSited ? kernels::WriteLitSited : kernels::WriteLitMean;
  plan.src.colours = colourMapOf(src, signalsOf(dst), MapResults::Unclamped);
  kernels::Light& light = plan.job.light;
  light = planLight(dst, src, options.tone, {holdsFloats(describe(dst.format)), holdsFloats(describe(src.format))});
  plan.src.keepsFloats = light.fromUnbounded;
  const int change = std::exchange(plan.job.alpha.change, kernels::AlphaKept);
  light.fromWeighed = int{alphaModeOf(src) == AlphaMode::Premultiplied && describe(dst.format).hasAlpha()};
  light.toWeighed = int{change == kernels::AlphaKept ? light.fromWeighed != 0 : change == kernels::AlphaMultiplied};
}

ConversionPlan computePlan(const Request& request) {
  const auto& [dst, src, options, rows] = request;
  const ChromaWeights chroma =
      options.chroma == ChromaFilter::Bilinear ? chromaWeights(src, dst, rows) : ChromaWeights{};
  ConversionPlan plan{.reading = chroma.interpolation ? kernels::ReadInterpolated : kernels::ReadNearest,
                      .writing = chroma.decimation ? kernels::WriteSited : kernels::WriteMean,
                      .job = {},
                      .dst = shapeOf(dst),
                      .src = shapeForReading(src, dst)};
  plan.writing = plan.src.keepsFloats != 0 ? kernels::WriteFloats : plan.writing;
  plan.job.interpolation = chroma.interpolation.value_or(kernels::InterpolationWeights{});
  plan.job.decimation = chroma.decimation.value_or(kernels::DecimationWeights{});
  plan.job.alpha = alphaChangeOf(dst, src);
  if (changesLight(dst.colour, src.colour)) {
    planChangeOfLight(plan, request);
  }
  if (!kernels::writesSited(plan.writing)) {
    takeSums(kernels::writesLit(plan.writing) ? plan.job.light.after : plan.src.colours, describe(dst.format).chroma);
  }
  plan.job.from = layoutOf(src.format);
  plan.job.to = layoutOf(dst.format);
  if (const PixelFormatInfo& from = describe(src.format); from.model == ColourModel::Bayer) {
    plan.reading = options.bayer.demosaic == Demosaic::Malvar ? kernels::ReadMalvarMosaic : kernels::ReadBilinearMosaic;
    plan.job.sensor = sensorCorrectionOf(from, options.bayer);
  }
  return plan;
}

}  // namespace

bool ConversionPlan::takesTwoPasses() const {
  if (writing == kernels::WriteLitSited) {
    return reading != kernels::ReadNearest || job.light.fromWeighed != 0 || job.light.toWeighed != 0;
  }
  return writing == kernels::WriteLitMean && kernels::readsMosaic(reading);
}

/// Planning takes longer than the rest of a call, and a program converts between few kinds of frame.
const ConversionPlan& planConversion(const FrameSpec& dst, const FrameSpec& src, const ConvertOptions& options,
                                     RowSet rows) {
  struct Known {
    std::optional<Request> request;
    ConversionPlan plan;
  };
  static thread_local std::array<Known, 8> recent{};
  static thread_local std::size_t planned = 0;
  const Request request{{dst.format, 0, 0, dst.colour}, {src.format, 0, 0, src.colour}, options, rows};
  for (const Known& known : recent) {
    if (known.request == request) {
      return known.plan;
    }
  }
  Known& oldest = recent[planned++ % recent.size()];
  oldest = {request, computePlan(request)};
  return oldest.plan;
}

}  // namespace ferry::inline FERRY_ABI::detail
