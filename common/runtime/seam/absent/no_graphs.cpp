// For a backend with no graphs, whose recordings are replayed step by step.

#include "base/errors.hpp"
#include "runtime/seam/graphs.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

Status noGraphs() { return detail::failure(ErrType::UnsupportedAction, "this backend has no graphs"); }

}  // namespace

PotentialValue<GraphObject*> createGraph(int /*device*/, std::span<const detail::RecordedStep> /*steps*/) {
  return nullptr;
}

void destroyGraph(GraphObject* /*graph*/) {}

Status enqueueGraph(StreamObject* /*stream*/, GraphObject* /*graph*/) { return noGraphs(); }

bool isCapturing(StreamObject* /*stream*/) { return false; }

Status keepWithCapture(StreamObject* /*stream*/, const detail::Lease& /*lease*/) { return noGraphs(); }

Status captureCallback(StreamObject* /*stream*/, const detail::LastingCallback& /*callback*/) { return noGraphs(); }

}  // namespace ferry::inline FERRY_ABI::backend
