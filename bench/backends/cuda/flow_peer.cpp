#include <dlfcn.h>

#include <ferry/native.hpp>

#include "flow_abi.hpp"
#include "peers.hpp"

namespace ferry::bench {
namespace {

namespace nvof = backend::nvof;

void requireSuccess(nvof::Result result) {
  if (result != nvof::Result::Success) {
    throw std::runtime_error("the optical flow library gave status " + std::to_string(static_cast<int>(result)));
  }
}

template <typename Function>
Function* functionIn(const char* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen(library, RTLD_NOW), name));
}

struct DriverSession {
  DriverSession() = default;
  DriverSession(const DriverSession&) = delete;
  DriverSession& operator=(const DriverSession&) = delete;
  ~DriverSession() {
    for (nvof::Buffer* buffer : buffers) {
      call.destroyBuffer(buffer);
    }
    if (session != nullptr) {
      call.destroySession(session);
    }
  }

  nvof::Buffer* add(const nvof::BufferShape& shape) {
    nvof::Buffer* buffer = nullptr;
    requireSuccess(call.createBuffer(session, &shape, nvof::Storage::Pointer, &buffer));
    return buffers.emplace_back(buffer);
  }

  nvof::Functions call{};
  nvof::Session* session = nullptr;
  std::vector<nvof::Buffer*> buffers;
};

}  // namespace

void addPeerFlow(Workload& workload, std::span<const UniqueFrame> frames, std::size_t grid) {
  if (!flowCapabilities(FlowEngine::Hardware).ok()) {
    return;
  }
  require(useDefaultBackendDevice());
  CUcontext context = nullptr;
  functionIn<decltype(cuCtxGetCurrent)>("libcuda.so.1", "cuCtxGetCurrent")(&context);
  DriverSession& driver = *workload.keep(std::make_unique<DriverSession>());
  requireSuccess(functionIn<nvof::Result(std::uint32_t, nvof::Functions*)>(nvof::kLibrary, nvof::kEntryPoint)(
      nvof::kVersion, &driver.call));
  requireSuccess(driver.call.createSession(context, &driver.session));
  const auto width = static_cast<std::uint32_t>(frames[0]->width());
  const auto height = static_cast<std::uint32_t>(frames[0]->height());
  const nvof::Settings settings{.width = width, .height = height, .outputGrid = static_cast<std::uint32_t>(grid)};
  requireSuccess(driver.call.initialise(driver.session, &settings));
  requireSuccess(driver.call.setStreams(driver.session, workload.stream->get(), workload.stream->get()));

  for (const UniqueFrame& frame : frames) {
    nvof::Buffer* const buffer = driver.add({width, height, nvof::Usage::Input, nvof::Format::Gray8});
    nvof::Strides strides{};
    requireSuccess(driver.call.stridesOf(buffer, &strides));
    auto* const start = detail::Address{nullptr, driver.call.pointerOf(buffer)}.pointer();
    require(memcpyBlocking(adoptPitched(start, {width, height, strides.planes[0].pitchBytes}), frame->pitchedPlane(0)));
  }
  nvof::Buffer* const motion = driver.add(
      {width / settings.outputGrid, height / settings.outputGrid, nvof::Usage::Output, nvof::Format::Vector});
  workload.peer.name = "execute, fast, grid " + std::to_string(grid);
  for (std::size_t first = 0; first < frames.size(); ++first) {
    const nvof::Inputs inputs{.first = driver.buffers[first],
                              .second = driver.buffers[(first + 1) % frames.size()],
                              .noTemporalHints = nvof::Flag::On};
    workload.peer.calls.emplace_back([&driver, inputs, motion] {
      nvof::Outputs outputs{motion};
      requireSuccess(driver.call.execute(driver.session, &inputs, &outputs));
    });
  }
}

}  // namespace ferry::bench
