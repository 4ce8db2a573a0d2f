#include <algorithm>

#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/convert/launch_conversion.hpp"
#include "picture/format/components.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "picture/light/plan_light.hpp"
#include "runtime/seam/native_kernels.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

bool goesByFields(const FrameSpec& dst, const FrameSpec& src) {
  return hasInterlacedChroma(dst) || hasInterlacedChroma(src);
}

Status convertRows(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ConvertOptions& options,
                   RowSet rows) {
  ConversionLaunch launch(planConversion(dst.spec, src.spec, options, rows), dst, src, rows);
  FERRY_TRY_ASSIGN(const bool done, backend::convertNatively(encoder, launch));
  return done ? Status::OK() : convertByKernel(encoder, launch);
}

Status convertInReach(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ConvertOptions& options) {
  if (!goesByFields(dst.spec, src.spec)) {
    return convertRows(encoder, dst, src, options, RowSet::All);
  }
  FERRY_TRY(convertRows(encoder, dst, src, options, RowSet::TopField));
  return convertRows(encoder, dst, src, options, RowSet::BottomField);
}

Status checkConvertOptions(const ConvertOptions& options, const FrameSpec& src) {
  if (options.chroma > ChromaFilter::Bilinear) {
    return invalid("{} is no ChromaFilter", static_cast<int>(options.chroma));
  }
  FERRY_TRY(checkTone(options.tone));
  const auto& [demosaic, blackLevel, balance] = options.bayer;
  if (demosaic > Demosaic::Malvar) {
    return invalid("{} is no Demosaic", static_cast<int>(demosaic));
  }
  const PixelFormatInfo& info = describe(src.format);
  if (info.model != ColourModel::Bayer) {
    return !correctsSensor(options.bayer)
               ? Status::OK()
               : invalid("a black level and a white balance are for Bayer, and the source is {}", info.name);
  }
  const auto highest = static_cast<float>(topLevelOf(info, 'G') - 1);
  if (const bool inRange = blackLevel >= 0 && blackLevel <= highest; !inRange) {
    return invalid("the black level is {}, and for {} must be from 0 to {}", blackLevel, info.name, highest);
  }
  const auto isFactor = [](float factor) { return factor >= 0 && factor <= 256; };
  if (!std::ranges::all_of(std::array{balance.red, balance.green, balance.blue}, isFactor)) {
    return invalid("the white balance is ({}, {}, {}), and each must be from 0 to 256", balance.red, balance.green,
                   balance.blue);
  }
  return Status::OK();
}

/// A mosaic becomes RGB before its light changes. Anything else has its light changed first.
Status convertInTwoPasses(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ConvertOptions& options) {
  FrameSpec spec = dst.spec;
  spec.format = describe(dst.spec.format).hasAlpha() ? PixelFormat::RGBA64 : PixelFormat::RGB48;
  ScratchFrames scratch(encoder);
  FERRY_TRY_ASSIGN(const FrameRef between,
                   scratch.make(describe(src.spec.format).model == ColourModel::Bayer ? signalsOf(src.spec) : spec));
  FERRY_TRY(convertAnywhere(encoder, between, src, options));
  return convertAnywhere(encoder, dst, between, {options.chroma, {}, options.tone});
}

bool takesTwoPasses(const FrameSpec& dst, const FrameSpec& src, const ConvertOptions& options) {
  const auto takesTwo = [&](RowSet rows) { return planConversion(dst, src, options, rows).takesTwoPasses(); };
  return changesLight(dst.colour, src.colour) &&
         (goesByFields(dst, src) ? takesTwo(RowSet::TopField) || takesTwo(RowSet::BottomField) : takesTwo(RowSet::All));
}

Status convertFrame(Submission& submission, const FrameRef& dst, const FrameRef& src, const ConvertOptions& options) {
  FERRY_TRY(checkFrames(dst, src));
  if (dst.spec.width != src.spec.width || dst.spec.height != src.spec.height) {
    return invalid("the destination is {} and the source {}; use crop or resize", sizeAndFormat(dst.spec),
                   sizeAndFormat(src.spec));
  }
  FERRY_TRY(checkConvertOptions(options, src.spec));
  if (!isCopy(dst.spec, src.spec, options)) {
    FERRY_TRY(checkColourCanBeWritten(dst.spec));
    FERRY_TRY(checkCanBeRead(src.spec));
  }
  FERRY_TRY(checkFields(dst.spec, src.spec));
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  submission.writes(planesOf(dst));
  submission.reads(planesOf(src));
  return submission.run([&](Encoder& encoder) { return enqueueConversion(encoder, dst, src, options); });
}

}  // namespace

Status checkFields(const FrameSpec& dst, const FrameSpec& src) {
  if (!goesByFields(dst, src)) {
    return Status::OK();
  }
  if (describe(src.format).model == ColourModel::Bayer) {
    return invalid("{} has no fields, so it cannot become interlaced {}", describe(src.format).name,
                   describe(dst.format).name);
  }
  if (describe(dst.format).chroma.y == describe(src.format).chroma.y && dst.colour.scan != src.colour.scan) {
    return invalid(
        "{} and {} are both 4:2:0, and only the {} is tagged as interlaced; tag them alike, or go through 4:2:2",
        describe(src.format).name, describe(dst.format).name, hasInterlacedChroma(src) ? "source" : "destination");
  }
  return Status::OK();
}

bool isCopy(const FrameSpec& dst, const FrameSpec& src, const ConvertOptions& options) {
  if (dst.format != src.format || changesLight(dst.colour, src.colour)) {
    return false;
  }
  const PixelFormatInfo& info = describe(src.format);
  if (info.model == ColourModel::Bayer) {
    return !correctsSensor(options.bayer);
  }
  const bool coloursAgree = dst.colour.matrix == src.colour.matrix && dst.colour.range == src.colour.range;
  const ConversionPlan& plan = planConversion(dst, src, options, RowSet::All);
  return (coloursAgree || info.model != ColourModel::YUV) && plan.writing != kernels::WriteSited &&
         plan.job.alpha.change == kernels::AlphaKept;
}

Status convertAnywhere(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ConvertOptions& options) {
  if (takesTwoPasses(dst.spec, src.spec, options)) {
    return convertInTwoPasses(encoder, dst, src, options);
  }
  if (isWritable(encoder, dst) && isReadable(encoder, src)) {
    return convertInReach(encoder, dst, src, options);
  }
  const auto staysInSurface = [&](const FrameRef& frame, int surfaces) {
    return isImage(frame.planes[0]) && isOnDeviceOf(encoder, frame) && !frame.bottomUp &&
           !goesByFields(dst.spec, src.spec) &&
           hasSurfaceBuild(planConversion(dst.spec, src.spec, options, RowSet::All), surfaces);
  };
  ScratchFrames scratch(encoder);
  if (staysInSurface(dst, kernels::ToSurface)) {
    FERRY_TRY_ASSIGN(const FrameRef from, scratch.fetch(src));
    return convertInReach(encoder, dst, from, options);
  }
  FERRY_TRY_ASSIGN(const FrameRef from, staysInSurface(src, kernels::FromSurface) ? src : scratch.fetch(src));
  return scratch.writeTo(dst, [&](const FrameRef& to) { return convertInReach(encoder, to, from, options); });
}

Status enqueueConversion(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ConvertOptions& options) {
  return isCopy(dst.spec, src.spec, options) ? enqueueFrameCopy(encoder, dst, src)
                                             : convertAnywhere(encoder, dst, src, options);
}

Status convertWith(const Frame& dst, const ConstFrame& src, Stream stream, const ConvertOptions& options) {
  return Submission::async("convert", stream).perform(convertFrame, Access::ref(dst), Access::ref(src), options);
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Status convert(const Frame& dst, const ConstFrame& src, Stream stream, ChromaFilter filter) {
  return detail::convertWith(dst, src, stream, {filter, detail::kPlainConversion.bayer});
}

}  // namespace ferry::inline FERRY_ABI
