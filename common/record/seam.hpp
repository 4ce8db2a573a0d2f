#pragma once

#include <span>

#include "memory/lease.hpp"
#include "record/steps.hpp"

// The seam's optional group for graphs. A backend without them takes no_graphs.cpp.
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
