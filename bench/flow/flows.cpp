#include <array>
#include <cmath>
#include <random>

#include "peers.hpp"
#include "reference/scene.hpp"

namespace ferry::bench {
namespace {

bool isInDisc(double x, double y) { return std::hypot(x - 700, y - 500) < 300; }

/// A disc crosses a panning, zooming background, under sensor noise. The search takes longer the more there is to try.
UniqueFrame sceneAt(double time) {
  std::mt19937 random(static_cast<unsigned>(time));
  std::normal_distribution noise(0.0, 2.0);
  const std::vector<std::uint8_t> pixels = test::paint(k1080p.width, k1080p.height, [&](double x, double y) {
    const double zoom = 1 + 0.01 * time;
    return noise(random) + (isInDisc(x - 40 * time, y + 9 * time) ? test::textureAt(x - 40 * time, y + 9 * time, 2)
                                                                  : test::textureAt((x + 17 * time) / zoom, y / zoom));
  });
  UniqueFrame frame = take(uniqueFrame({PixelFormat::Gray8, k1080p.width, k1080p.height}, "scene"));
  require(memcpyBlocking(frame->pitchedPlane(0), pixels));
  return frame;
}

FlowVector firstMotionAt(double x, double y) {
  return isInDisc(x, y) ? FlowVector{40, -9}
                        : FlowVector{static_cast<float>(0.01 * x - 17), static_cast<float>(0.01 * y)};
}

/// Each call is one frame of a video: it pushes the frame and estimates, into floats.
void addFlowCase(const std::string& name, FlowEngine engine, FlowQuality quality, std::size_t grid) {
  addCase(name, [=](Workload& workload) {
    const FlowSpec spec{
        .width = k1080p.width, .height = k1080p.height, .grid = grid, .quality = quality, .engine = engine};
    const auto& frames = workload.keep(std::array{sceneAt(0), sceneAt(1), sceneAt(2), sceneAt(1)});
    FlowSession& session = workload.keep(take(FlowSession::create(spec)));
    const auto& flow = workload.keep(take(uniqueField<FlowVector>(spec.fieldShape(), "flow")));
    const Stream stream = workload.stream;

    require(session.estimate(flow, frames[0], frames[1], stream));
    std::vector<FlowVector> cells(flow->shape().columns() * flow->shape().rows());
    require(memcpyBlocking(cells, flow->cells(), stream));
    if (test::meanError(cells, flow->shape(), firstMotionAt) > 2) {
      throw std::runtime_error("the output is wrong");
    }
    for (std::size_t call = 0; call < frames.size(); ++call) {
      workload.ferry.calls.emplace_back([&session, &flow, &frame = frames[(call + 2) % frames.size()], stream] {
        require(session.push(frame, stream));
        require(session.estimate(flow, stream));
      });
    }
    addPeerFlow(workload, frames, grid);
  });
}

void setUpWarp(Workload& workload) {
  const FrameSpec spec{PixelFormat::RGBA, k4K.width, k4K.height};
  const FieldShape shape{k4K.width, k4K.height, 4};
  const auto& motion = workload.keep(take(uniqueField<FlowVector>(shape, "motion")));
  require(fillBlocking(motion->cells(), FlowVector{0, 3}));
  for (std::size_t set = 0; set < setsFor(2 * spec.packedBytes()); ++set) {
    const Buffer<std::byte> out = workload.randomBuffer(spec.packedBytes());
    workload.ferry.calls.emplace_back(
        [dst = take(Frame::wrap(spec, out)), src = take(Frame::wrap(spec, workload.randomBuffer(spec.packedBytes()))),
         &motion, on = workload.stream.borrow()] { require(warp(dst, src, motion, on)); });
    if (set == 0) {
      workload.ferry.calls[0]();
      const std::size_t moved = 3 * spec.planeLayout(0).widthBytes;
      checkOutput(out.createSubBuffer(0, spec.packedBytes() - moved), randomBytes(spec.packedBytes()).subspan(moved));
    }
  }
  workload.limitByCopy(2 * spec.packedBytes());
}

}  // namespace

void addFlowCases() {
  if (flowCapabilities(FlowEngine::Hardware).ok()) {
    addFlowCase("flow_hardware_1080p", FlowEngine::Hardware, FlowQuality::Fast, 4);
    addFlowCase("flow_hardware_default_1080p", FlowEngine::Hardware, FlowQuality::Default, 1);
    addFlowCase("flow_hardware_best_1080p", FlowEngine::Hardware, FlowQuality::Best, 1);
  }
  addFlowCase("flow_portable_fast_1080p", FlowEngine::Portable, FlowQuality::Fast, 4);
  addFlowCase("flow_portable_1080p", FlowEngine::Portable, FlowQuality::Default, 1);
  addFlowCase("flow_portable_best_1080p", FlowEngine::Portable, FlowQuality::Best, 1);
  addCase("warp_rgba_4k", setUpWarp);
}

}  // namespace ferry::bench
