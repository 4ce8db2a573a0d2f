#include "convert/colours.hpp"

#include "io/errors.hpp"

namespace tools {
namespace {

using ferry::ColourModel;
using ferry::ColourRange;

ColourModel modelOf(const ferry::FrameSpec& spec) { return ferry::describe(spec.format).model; }

void tagMatrices(ConvertJob& job, const ConvertOptions& options) {
  const ColourModel source = modelOf(job.from);
  const ColourModel result = modelOf(job.to);
  const bool changesLight = options.outTransfer || options.outPrimaries;
  const bool isColourSource = source == ColourModel::RGB || source == ColourModel::Bayer;
  const bool matters =
      isColourSource ? result != ColourModel::RGB && !options.outMatrix
                     : source == ColourModel::YUV && (result == ColourModel::RGB || options.outMatrix || changesLight);
  if (matters && !options.matrix) {
    fmt::print(stderr, "{}: using the default matrix, bt709; see --matrix\n", kConvertProgram);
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
ferry::Status tagRanges(ConvertJob& job, const ConvertOptions& options, const KnownRanges& known) {
  const bool fromIsOpen = modelOf(job.from) == ColourModel::YUV && !known.from.range;
  const bool toIsOpen = modelOf(job.to) == ColourModel::YUV && !known.to.range && !options.outRange;
  if (options.outRange == ColourRange::Limited && (known.to.range || modelOf(job.to) != ColourModel::YUV)) {
    return inputError("--out-range", "it is limited, but {} is full range",
                      known.to.range ? options.to : ferry::describe(job.to.format).name);
  }
  if (options.range == ColourRange::Limited && (known.from.range || known.to.range) && !fromIsOpen && !toIsOpen) {
    return inputError("--range", "it is limited, but {} is full range", known.from.range ? options.from : options.to);
  }
  if (!options.range && (fromIsOpen ? !known.inHeader : toIsOpen)) {
    fmt::print(stderr, "{}: using the default range, limited; see --range\n", kConvertProgram);
  }
  const ColourRange range = options.range.value_or(job.from.colour.range);
  job.from.colour.range = known.from.range.value_or(range);
  job.to.colour.range = known.to.range.value_or(options.outRange.value_or(range));
  return ferry::Status::OK();
}

void warnOfIdleFlags(const ConvertJob& job, const ConvertOptions& options) {
  using enum ferry::TransferFunction;
  const ferry::ColourTags& from = job.from.colour;
  const ferry::ColourTags& to = job.to.colour;
  const auto warnIf = [](bool holds, std::string_view text) {
    if (holds) {
      fmt::print(stderr, "{}: warning: {}\n", kConvertProgram, text);
    }
  };
  warnIf((options.transfer || options.primaries) && !options.outTransfer && !options.outPrimaries,
         "the light stays as it is; see --out-transfer and --out-primaries");
  warnIf(from.transfer >= PQ && to.transfer < Linear && !options.outPrimaries &&
             from.primaries != ferry::ColourPrimaries::BT709,
         "the output keeps the primaries of HDR, and may look pale; see --out-primaries");
  warnIf(options.peakNits && from.transfer != PQ, "--peak is only for a PQ input");
  warnIf(options.whiteNits && (from.transfer >= PQ) == (to.transfer >= PQ), "--white only counts between HDR and SDR");
  warnIf(options.outMatrix && modelOf(job.to) == ColourModel::RGB, "--out-matrix does nothing to an RGB output");
}

}  // namespace

ferry::Status tagColours(ConvertJob& job, const ConvertOptions& options, const KnownRanges& known) {
  tagMatrices(job, options);
  job.from.colour.transfer = options.transfer.value_or(ferry::TransferFunction::Unspecified);
  job.from.colour.primaries = options.primaries.value_or(ferry::ColourPrimaries::Unspecified);
  job.to.colour.transfer = options.outTransfer.value_or(job.from.colour.transfer);
  job.to.colour.primaries = options.outPrimaries.value_or(job.from.colour.primaries);
  warnOfIdleFlags(job, options);
  return tagRanges(job, options, known);
}

ferry::ToneOptions toneOf(const ConvertOptions& options) {
  const ferry::ToneOptions usual;
  return {options.toneMap.value_or(usual.map), options.peakNits.value_or(usual.peakNits),
          options.whiteNits.value_or(usual.whiteNits)};
}

}  // namespace tools
