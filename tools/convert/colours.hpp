#pragma once

#include "command_line.hpp"
#include "convert/pipeline.hpp"

namespace tools {

/// What is known of the ranges without any flag.
struct KnownRanges {
  ferry::FormatName from, to;
  /// Whether the job's input has its range from a header.
  bool inHeader;
};

/// Gives both sides their matrix, range, transfer function and primaries, and names any default that matters.
ferry::Status tagColours(ConvertJob& job, const ConvertOptions& options, const KnownRanges& known);

ferry::ToneOptions toneOf(const ConvertOptions& options);

}  // namespace tools
