#include "convert/colours.hpp"

#include "io/errors.hpp"

namespace tools {
namespace {

using ferry::ColourModel;
using ferry::ColourRange;

ColourModel modelOf(const ferry::FrameSpec& spec) { return ferry::describe(spec.format).model; }

std::string_view nameOf(ferry::ColourMatrix matrix) {
  return std::array{"bt601", "bt709", "bt2020"}[static_cast<std::size_t>(matrix)];
}

bool writesJpeg(const OutputPlan& plan) { return plan.encoding && plan.encoding->isJpeg; }

void tagMatrices(ConvertJob& job, const ConvertOptions& options, const KnownColours& known, const OutputPlan& plan) {
  const ColourModel source = modelOf(job.from);
  const ColourModel result = modelOf(job.to);
  const bool changesLight = options.outTransfer || options.outPrimaries;
  const bool isColourSource = source == ColourModel::RGB || source == ColourModel::Bayer;
  const bool getsMatrix = options.outMatrix || writesJpeg(plan);
  const bool isNamed = source == ColourModel::YUV && known.decoded != nullptr && known.decoded->namesMatrix;
  const bool matters = isColourSource
                           ? result != ColourModel::RGB && !getsMatrix
                           : source == ColourModel::YUV && (result == ColourModel::RGB || getsMatrix || changesLight);
  if (matters && !options.matrix && !isNamed) {
    fmt::print(stderr, "{}: using the default matrix, {}; see --matrix\n", kConvertProgram,
               nameOf(job.from.colour.matrix));
  }
  job.from.colour.matrix = options.matrix.value_or(job.from.colour.matrix);
  job.to.colour.matrix = options.outMatrix.value_or(job.from.colour.matrix);
  const bool suitsPrimaries =
      (job.to.colour.matrix == ferry::ColourMatrix::BT2020) == (options.outPrimaries == ferry::ColourPrimaries::BT2020);
  if (options.outPrimaries && !options.outMatrix && result == ColourModel::YUV && !suitsPrimaries) {
    fmt::print(stderr, "{}: warning: the output has new primaries, but keeps its matrix; see --out-matrix\n",
               kConvertProgram);
  }
}

/// A YUV side whose name gives no range takes its flag's, else the header's, else the default, which is then named.
ferry::Status tagRanges(ConvertJob& job, const ConvertOptions& options, const KnownColours& known,
                        const OutputPlan& plan) {
  const bool fromIsOpen = modelOf(job.from) == ColourModel::YUV && !known.from.range;
  const bool toIsOpen =
      modelOf(job.to) == ColourModel::YUV && !known.to.range && !options.outRange && !writesJpeg(plan);
  if (options.outRange == ColourRange::Limited && (known.to.range || modelOf(job.to) != ColourModel::YUV)) {
    return inputError("--out-range", "it is limited, but {} is full range",
                      known.to.range ? options.to : ferry::describe(job.to.format).name);
  }
  if (options.range == ColourRange::Limited && (known.from.range || known.to.range) && !fromIsOpen && !toIsOpen) {
    return inputError("--range", "it is limited, but {} is full range", known.from.range ? options.from : options.to);
  }
  if (!options.range && (fromIsOpen ? !known.rangeInHeader : toIsOpen)) {
    fmt::print(stderr, "{}: using the default range, limited; see --range\n", kConvertProgram);
  }
  const ColourRange range = options.range.value_or(
      modelOf(job.from) == ColourModel::YUV || known.decoded == nullptr ? job.from.colour.range : ColourRange::Limited);
  job.from.colour.range = known.from.range.value_or(range);
  job.to.colour.range = known.to.range.value_or(options.outRange.value_or(range));
  return ferry::Status::OK();
}

bool holdsAllLight(const ConvertJob& job) {
  using enum ferry::TransferFunction;
  constexpr float kNitsOfHlg = 1000;
  const ferry::TransferFunction from = job.from.colour.transfer;
  const ferry::TransferFunction to = job.to.colour.transfer;
  const ferry::ChannelType samples = ferry::describe(job.to.format).sampleType;
  const bool toFloats = samples == ferry::ChannelType::F16 || samples == ferry::ChannelType::F32;
  if (from < PQ || to == PQ || (to == Linear && toFloats)) {
    return true;
  }
  const ferry::ToneOptions& tone = job.conversion.tone;
  return (from == PQ ? tone.peakNits : kNitsOfHlg) <= (to == HLG ? kNitsOfHlg : tone.whiteNits);
}

void warnOfIdleFlags(const ConvertJob& job, const ConvertOptions& options, const OutputPlan& plan) {
  using enum ferry::TransferFunction;
  const ferry::ColourTags& from = job.from.colour;
  const ferry::ColourTags& to = job.to.colour;
  const auto warnIf = [](bool holds, std::string_view text) {
    if (holds) {
      fmt::print(stderr, "{}: warning: {}\n", kConvertProgram, text);
    }
  };
  warnIf((options.transfer || options.primaries) && !options.outTransfer && !options.outPrimaries && !plan.encoding &&
             from.transfer == to.transfer,
         "the light stays as it is; see --out-transfer and --out-primaries");
  warnIf(from.transfer >= PQ && to.transfer < Linear && !options.outPrimaries &&
             to.primaries != ferry::ColourPrimaries::BT709,
         "the output keeps the primaries of HDR, and may look pale; see --out-primaries");
  warnIf(options.toneMap && holdsAllLight(job),
         "--tone-map does nothing, since the output holds all of the input's light");
  warnIf(options.peakNits && from.transfer != PQ, "--peak is only for a PQ input");
  warnIf(options.whiteNits && (from.transfer >= PQ) == (to.transfer >= PQ), "--white only counts between HDR and SDR");
  warnIf(options.outMatrix && modelOf(job.to) == ColourModel::RGB, "--out-matrix does nothing to an RGB output");
}

ferry::Status checkLightIsKnown(const ferry::ColourTags& from, const ConvertOptions& options) {
  const std::array<std::pair<const char*, bool>, 5> flags{{{"--out-transfer", options.outTransfer.has_value()},
                                                           {"--out-primaries", options.outPrimaries.has_value()},
                                                           {"--tone-map", options.toneMap.has_value()},
                                                           {"--white", options.whiteNits.has_value()},
                                                           {"--peak", options.peakNits.has_value()}}};
  if (options.outPrimaries && from.primaries == ferry::ColourPrimaries::Unspecified) {
    return inputError("--out-primaries", "it requires --primaries, since the input names none that are known");
  }
  for (const auto& [flag, isGiven] : flags) {
    if (isGiven && from.transfer == ferry::TransferFunction::Unspecified) {
      return inputError(flag, "it requires --transfer, since the input names none that is known");
    }
  }
  return ferry::Status::OK();
}

ferry::Status tagLight(ConvertJob& job, const ConvertOptions& options, const KnownColours& known,
                       const OutputPlan& plan) {
  ferry::ColourTags& from = job.from.colour;
  ferry::ColourTags& to = job.to.colour;
  from.transfer = options.transfer.value_or(from.transfer);
  from.primaries = options.primaries.value_or(from.primaries);
  FERRY_TRY(checkLightIsKnown(from, options));
  to.transfer = from.transfer;
  to.primaries = from.primaries;
  // Between files that have no tags, samples pass as they are.
  if (!options.outTransfer && (known.decoded != nullptr || plan.encoding)) {
    plan.fitLight(job.to);
  }
  to.transfer = options.outTransfer.value_or(to.transfer);
  to.primaries = options.outPrimaries.value_or(to.primaries);
  to.matrix = options.outMatrix.value_or(to.matrix);
  const ferry::ToneOptions usual = known.decoded != nullptr ? known.decoded->tone : ferry::ToneOptions{};
  job.conversion.tone = {options.toneMap.value_or(usual.map), options.peakNits.value_or(usual.peakNits),
                         options.whiteNits.value_or(usual.whiteNits)};
  return ferry::Status::OK();
}

/// Says what a decoded input's tags knew, and a file without tags will not.
void warnOfLostColours(const ConvertJob& job, const ConvertOptions& options, const OutputPlan& plan) {
  if (plan.encoding || modelOf(job.to) != ColourModel::YUV) {
    return;
  }
  if (job.to.colour.matrix != ferry::ColourMatrix::BT709 && !options.outMatrix) {
    fmt::print(stderr, "{}: warning: the output cannot record its matrix, {}; see --out-matrix\n", kConvertProgram,
               nameOf(job.to.colour.matrix));
  }
  if (job.to.colour.transfer >= ferry::TransferFunction::PQ && !options.outTransfer) {
    fmt::print(stderr, "{}: warning: the output cannot record that it is HDR; see --out-transfer\n", kConvertProgram);
  }
}

}  // namespace

ferry::Status tagColours(ConvertJob& job, const ConvertOptions& options, const KnownColours& known,
                         const OutputPlan& plan) {
  tagMatrices(job, options, known, plan);
  FERRY_TRY(tagLight(job, options, known, plan));
  warnOfIdleFlags(job, options, plan);
  FERRY_TRY(tagRanges(job, options, known, plan));
  const ferry::ColourTags asked = job.to.colour;
  plan.fitSignal(job.to);
  if ((options.outMatrix && asked.matrix != job.to.colour.matrix) ||
      (options.outRange && asked.range != job.to.colour.range) ||
      (options.siting && asked.siting != job.to.colour.siting)) {
    return inputError(plan.path, "a JPEG is always full-range bt601 with centred chroma");
  }
  if (known.decoded != nullptr) {
    warnOfLostColours(job, options, plan);
  }
  return ferry::Status::OK();
}

}  // namespace tools
