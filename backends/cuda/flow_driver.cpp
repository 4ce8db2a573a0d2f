#include "flow_driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "image.hpp"

namespace ferry::inline FERRY_ABI::backend {

using nvof::Result;

FlowDriver::~FlowDriver() {
  const DeviceScope scope(device_);
  for (const Address image : images_) {
    freeImage(device_, image);
  }
  for (nvof::Buffer* buffer : buffers_) {
    functions_.destroyBuffer(buffer);
  }
  if (session_ != nullptr) {
    functions_.destroySession(session_);
  }
}

Status FlowDriver::check(Result result, std::string_view action) const {
  if (result == Result::Success) {
    return Status::OK();
  }
  constexpr std::array kCauses{"",
                               "the GPU has no such engine",
                               "the GPU is not supported",
                               "the GPU is gone",
                               "a bad pointer",
                               "a bad parameter",
                               "calls in the wrong order",
                               "the driver is too old",
                               "out of memory",
                               "not initialised",
                               "an unsupported feature",
                               "an unnamed error"};
  std::array<char, 256> text{};
  std::uint32_t size = text.size() - 1;
  if (session_ != nullptr) {
    functions_.lastError(session_, text.data(), &size);
  }
  const bool absent = result == Result::NoEngine || result == Result::UnsupportedDevice ||
                      result == Result::BadVersion || result == Result::UnsupportedFeature;
  const ErrType type = result == Result::OutOfMemory ? ErrType::OutOfResources : ErrType::RuntimeError;
  return detail::failure(absent ? ErrType::UnsupportedAction : type, "{} cannot {}: {}{}{}", nvof::kLibrary, action,
                         kCauses[static_cast<std::size_t>(std::min(result, Result::Other))],
                         text[0] != '\0' ? "; " : "", text.data());
}

Status FlowDriver::open(CUcontext context) {
  static void* const kLoaded = dlopen(nvof::kLibrary, RTLD_NOW | RTLD_LOCAL);
  void* const entry = kLoaded != nullptr ? dlsym(kLoaded, nvof::kEntryPoint) : nullptr;
  if (entry == nullptr) {
    return detail::failure(ErrType::UnsupportedAction, "the driver's {} cannot be loaded", nvof::kLibrary);
  }
  const auto getFunctions = reinterpret_cast<Result (*)(std::uint32_t, nvof::Functions*)>(entry);
  FERRY_TRY(check(getFunctions(nvof::kVersion, &functions_), "offer version 2.0"));
  nvof::Session* session = nullptr;
  FERRY_TRY(check(functions_.createSession(context, &session), "create a session"));
  session_ = session;
  return Status::OK();
}

PotentialValue<std::vector<std::size_t>> FlowDriver::capability(nvof::Capability which) const {
  std::uint32_t count = 0;
  FERRY_TRY(check(functions_.capability(session_, which, nullptr, &count), "count capabilities"));
  std::vector<std::uint32_t> values(std::max(count, 1U));
  FERRY_TRY(check(functions_.capability(session_, which, values.data(), &count), "list capabilities"));
  return std::vector<std::size_t>(values.begin(), values.end());
}

Status FlowDriver::initialise(const nvof::Settings& settings) const {
  return check(functions_.initialise(session_, &settings), "initialise the session");
}

PotentialValue<FlowDriver::Buffer> FlowDriver::createBuffer(const nvof::BufferShape& shape, std::size_t cellBytes,
                                                            nvof::Storage storage) {
  Buffer buffer{.area = {{.claim = detail::Claim::Foreign, .device = device_}}};
  FERRY_TRY(check(functions_.createBuffer(session_, &shape, storage, &buffer.handle), "create a buffer"));
  buffers_.push_back(buffer.handle);
  Layout2D layout{shape.width * cellBytes, shape.height};
  if (storage == nvof::Storage::Array) {
    auto* const array = reinterpret_cast<cudaArray_t>(functions_.arrayOf(buffer.handle));
    FERRY_TRY_ASSIGN(buffer.area.memory.address,
                     borrowArray(device_, array, {shape.width, shape.height, TexelFormat::R8}));
    images_.push_back(buffer.area.memory.address);
    buffer.area.memory.kind = detail::MemoryKind::Image;
    buffer.area.format = TexelFormat::R8;
  } else {
    nvof::Strides strides{};
    FERRY_TRY(check(functions_.stridesOf(buffer.handle, &strides), "give a buffer's pitch"));
    buffer.area.memory.address.offset = functions_.pointerOf(buffer.handle);
    layout.pitchBytes = strides.planes[0].pitchBytes;
  }
  buffer.area = detail::withLayout(buffer.area, layout);
  return buffer;
}

Status FlowDriver::execute(cudaStream_t stream, const nvof::Inputs& inputs, nvof::Outputs outputs) const {
  FERRY_TRY(check(functions_.setStreams(session_, stream, stream), "use the stream"));
  Status queued = check(functions_.execute(session_, &inputs, &outputs), "queue the pair");
  // The application may destroy its stream before the session.
  functions_.setStreams(session_, nullptr, nullptr);
  return queued;
}

}  // namespace ferry::inline FERRY_ABI::backend
