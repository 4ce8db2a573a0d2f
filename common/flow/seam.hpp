#pragma once

#include "backend.hpp"
#include "flow/engine.hpp"

// The seam's optional group for a hardware flow engine. A backend without one takes no_flow_engine.cpp.
namespace ferry::inline FERRY_ABI::backend {

struct FlowObject;

/// The engine's own buffers. They last as long as its object, and are in no table of allocations.
struct FlowBuffers {
  std::array<Area, detail::kFlowInputs> luma{};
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
Status enqueueFlow(StreamObject* stream, FlowObject* flow, const detail::FlowJob& job);

}  // namespace ferry::inline FERRY_ABI::backend
