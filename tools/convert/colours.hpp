#pragma once

#include "command_line.hpp"
#include "convert/pipeline.hpp"

namespace tools {

/// What is known without any flag.
struct KnownColours {
  ferry::FormatName from, to;
  /// Whether the job's input has them from a header.
  bool rangeInHeader;
  /// Null unless the input is decoded.
  const VideoFacts* decoded;
};

/// Gives both sides their matrix, range, transfer function and primaries, and the job its tones. It names any default
/// that matters.
ferry::Status tagColours(ConvertJob& job, const ConvertOptions& options, const KnownColours& known,
                         const OutputPlan& plan);

}  // namespace tools
