#pragma once

#include <array>
#include <optional>

#include <ferry/flow.hpp>

#include "flow/field/fields.hpp"
#include "runtime/seam/flow_engine.hpp"

// What passes between a session and its engine. An engine has
//   luma(input)             a Gray8 frame for the session to write,
//   prepare(encoder, input) which follows that, and
//   estimate(encoder, job)  whose result lasts until the next one.
// The session orders all of them across streams.
namespace ferry::inline FERRY_ABI::detail {

using backend::kFlowInputs;
using backend::kHintGrid;

struct FlowJob {
  std::size_t first = 0;
  std::size_t second = 0;
  /// Whether to try the last result, which was for the pair before this one.
  bool continues = false;
  bool wantsCost = false;
  std::optional<FieldRef> hints{};
};

struct FlowResult {
  PlacedField motion;
  PlacedField cost;
};

inline Rect wholeOf(const FlowSpec& spec) { return {0, 0, spec.width, spec.height}; }

/// Whether Auto takes the portable engine after this outcome of the hardware's. A lack of memory or a lost device would
/// stop that one too, and is reported.
bool turnsToPortable(const Status& hardware);

/// The spec with its engine and device settled, or why there is none that takes it.
PotentialValue<FlowSpec> settle(FlowSpec spec);

}  // namespace ferry::inline FERRY_ABI::detail
