// A recording becomes a graph by capture, on a stream that nobody else knows.

#include <memory>

#include "base/host/process.hpp"
#include "runtime/seam/graphs.hpp"
#include "stream.hpp"
#include "toolkit.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct GraphObject {
  cudaGraphExec_t native;
  int device;
};

namespace {

using Nodes = std::vector<cudaGraphNode_t>;

struct CaptureState {
  cudaGraph_t graph = nullptr;
  /// What the stream's next node would follow.
  Nodes last;
};

PotentialValue<CaptureState> captureStateOf(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* nodes = nullptr;
  const cudaGraphEdgeData* edges = nullptr;
  std::size_t count = 0;
  FERRY_TRY(FERRY_CUDA(toolkit::getCaptureInfo, stream, &status, nullptr, &graph, &nodes, &edges, &count));
  return CaptureState{graph, Nodes(nodes, nodes + count)};
}

Status captureStep(StreamObject* stream, const detail::RecordedStep& step) {
  if (const auto* const rows = std::get_if<detail::RecordedCopy>(&step.action)) {
    return copy(stream, rows->dst, rows->src);
  }
  if (const auto* const kernel = std::get_if<detail::RecordedLaunch>(&step.action)) {
    return launch(stream, kernel->call(), kernel->range());
  }
  return captureCallback(stream, std::get<detail::LastingCallback>(step.action));
}

Status captureSteps(StreamObject* stream, std::span<const detail::RecordedStep> steps) {
  std::vector<Nodes> ends;
  for (const detail::RecordedStep& step : steps) {
    Nodes after;
    for (const std::size_t earlier : step.after) {
      after.insert(after.end(), ends[earlier].begin(), ends[earlier].end());
    }
    if (!ends.empty() && after != ends.back()) {
      FERRY_TRY(FERRY_CUDA(toolkit::updateCaptureDependencies, stream->native, after.data(), nullptr, after.size(),
                           cudaStreamSetCaptureDependencies));
    }
    FERRY_TRY(captureStep(stream, step));
    FERRY_TRY_ASSIGN(CaptureState state, captureStateOf(stream->native));
    ends.push_back(std::move(state.last));
  }
  return Status::OK();
}

void dropLease(void* lease) {
  const detail::CallbackScope scope;
  delete static_cast<detail::Lease*>(lease);
}

void runLasting(void* function) { (*static_cast<const std::function<void()>*>(function))(); }

}  // namespace

PotentialValue<GraphObject*> createGraph(int device, std::span<const detail::RecordedStep> steps) {
  FERRY_ON_DEVICE(device);
  FERRY_TRY_ASSIGN(StreamObject* const stream, createStream(device, StreamPriority::Normal));
  const std::unique_ptr<StreamObject, void (*)(StreamObject*)> streamOwner(stream, destroyStream);
  auto capturing = lockCaptures(device);
  FERRY_TRY(FERRY_CUDA(cudaStreamBeginCapture, stream->native, cudaStreamCaptureModeRelaxed));
  const Status captured = captureSteps(stream, steps);
  cudaGraph_t graph = nullptr;
  const Status ended = FERRY_CUDA(cudaStreamEndCapture, stream->native, &graph);
  capturing.unlock();
  const std::unique_ptr<CUgraph_st, cudaError_t (*)(cudaGraph_t)> graphOwner(graph, cudaGraphDestroy);
  FERRY_TRY(captured);
  FERRY_TRY(ended);
  cudaGraphExec_t native = nullptr;
  FERRY_TRY(FERRY_CUDA(cudaGraphInstantiate, &native, graph, 0));
  return new GraphObject{native, device};
}

void destroyGraph(GraphObject* graph) {
  const DeviceScope scope(graph->device);
  static_cast<void>(FERRY_CUDA(cudaGraphExecDestroy, graph->native));
  delete graph;
}

Status enqueueGraph(StreamObject* stream, GraphObject* graph) {
  FERRY_ON_STREAM(stream);
  return FERRY_CUDA(cudaGraphLaunch, graph->native, stream->native);
}

bool isCapturing(StreamObject* stream) {
  const DeviceScope scope(stream->device);
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  driver().isCapturing(stream->native, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

Status keepWithCapture(StreamObject* stream, const detail::Lease& lease) {
  FERRY_ON_DEVICE(stream->device);
  FERRY_TRY_ASSIGN(const CaptureState state, captureStateOf(stream->native));
  auto* const kept = new detail::Lease(lease);
  cudaUserObject_t object = nullptr;
  if (Status made = FERRY_CUDA(cudaUserObjectCreate, &object, kept, dropLease, 1, cudaUserObjectNoDestructorSync);
      !made.ok()) {
    delete kept;
    return made;
  }
  Status retained = FERRY_CUDA(cudaGraphRetainUserObject, state.graph, object, 1, 0);
  FERRY_TRY(FERRY_CUDA(cudaUserObjectRelease, object, 1));
  return retained;
}

Status captureCallback(StreamObject* stream, const detail::LastingCallback& callback) {
  startCallbackThread(stream->device);
  FERRY_TRY(keepWithCapture(stream, callback));
  FERRY_ON_STREAM(stream);
  return FERRY_CUDA(cudaLaunchHostFunc, stream->native, runLasting, const_cast<std::function<void()>*>(callback.get()));
}

}  // namespace ferry::inline FERRY_ABI::backend
