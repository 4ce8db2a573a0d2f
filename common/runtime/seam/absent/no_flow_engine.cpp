// For a backend with no hardware flow engine.

#include "base/errors.hpp"
#include "runtime/seam/flow_engine.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

Status noFlowEngine() { return detail::failure(ErrType::UnsupportedAction, "only the CUDA backend can reach one"); }

}  // namespace

PotentialValue<FlowCapabilities> flowCapabilities(int /*device*/) { return noFlowEngine(); }

PotentialValue<FlowObject*> createFlow(int /*device*/, const FlowSpec& /*spec*/, FlowBuffers& /*buffers*/) {
  return noFlowEngine();
}

void destroyFlow(FlowObject* /*flow*/) {}

Status enqueueFlow(StreamObject* /*stream*/, FlowObject* /*flow*/, const FlowPair& /*pair*/) { return noFlowEngine(); }

}  // namespace ferry::inline FERRY_ABI::backend
