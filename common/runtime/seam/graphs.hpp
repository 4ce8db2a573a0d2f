#pragma once

#include <span>

#include "base/lease.hpp"
#include "runtime/seam/recorded_steps.hpp"

// The optional group for graphs.
namespace ferry::inline FERRY_ABI::backend {

struct GraphObject;

/// Null where there are no graphs. There is at least one step.
PotentialValue<GraphObject*> createGraph(int device, std::span<const detail::RecordedStep> steps);
/// Its work is done.
void destroyGraph(GraphObject* graph);
Status enqueueGraph(StreamObject* stream, GraphObject* graph);

/// Whether the application is capturing the stream into a graph of its own. The next two are for such a stream.
bool isCapturing(StreamObject* stream);
/// The lease lasts as long as that graph and all that are made from it. It is dropped as in a callback.
Status keepWithCapture(StreamObject* stream, const detail::Lease& lease);
Status captureCallback(StreamObject* stream, const detail::LastingCallback& callback);

}  // namespace ferry::inline FERRY_ABI::backend
