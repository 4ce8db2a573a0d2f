#pragma once

#include <array>

#include <ferry/flow.hpp>

#include "runtime/seam/core.hpp"

// The optional group for a hardware flow engine.
namespace ferry::inline FERRY_ABI::backend {

/// Two are a pair, and the third can be written meanwhile.
inline constexpr std::size_t kFlowInputs = 3;

/// Hints are kept on this grid.
inline constexpr std::size_t kHintGrid = 4;

struct FlowObject;

/// Two of the engine's inputs.
struct FlowPair {
  std::size_t first = 0;
  std::size_t second = 0;
  /// Whether to try the last result, which was for the pair before this one.
  bool continues = false;
};

/// The engine's own buffers. They last as long as its object, and are in no table of allocations.
struct FlowBuffers {
  std::array<Area, kFlowInputs> luma{};
  /// Of raw cells on the spec's grid, costs on that grid, and raw vectors on kHintGrid. The last two only if the spec
  /// asks for them.
  Area motion{};
  Area cost{};
  Area hints{};
};

/// UnsupportedAction, with the reason, where there is no engine.
PotentialValue<FlowCapabilities> flowCapabilities(int device);

/// The spec is within the capabilities.
PotentialValue<FlowObject*> createFlow(int device, const FlowSpec& spec, FlowBuffers& buffers);
/// Its work is done.
void destroyFlow(FlowObject* flow);
/// The hints are already in their buffer.
Status enqueueFlow(StreamObject* stream, FlowObject* flow, const FlowPair& pair);

}  // namespace ferry::inline FERRY_ABI::backend
