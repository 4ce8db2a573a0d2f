// This file is compiled once for each backend, with IS_FOR_GPU defined as 1 or 0. All else that
// it defines is in an unnamed namespace, so that the linker cannot take one build's function for the other's.

#include "thumbnail.hpp"

#include <ferry/ferry.hpp>

namespace {

std::string reasonOf(const ferry::Status& status) { return status.ok() ? "" : status.toString(); }

std::string start() {
  const ferry::PotentialValue<ferry::DeviceInfo> device = ferry::Device{}.info();
#if IS_FOR_GPU
  // OpenCL may offer only the processor, which the CPU backend uses better.
  if (device.ok() && !device.value().capabilities.gpu) {
    return device.value().name + " is no GPU";
  }
#endif
  return reasonOf(device.status());
}

ferry::Status resize(Picture& small, const Picture& large) {
  constexpr auto kRgb = ferry::PixelFormat::RGB;
  FERRY_TRY_ASSIGN(const auto src, ferry::ConstFrame::wrap({kRgb, large.width, large.height}, large.rgb));
  FERRY_TRY_ASSIGN(const auto dst, ferry::Frame::wrap({kRgb, small.width, small.height}, small.rgb));
  const ferry::Stream stream = ferry::Stream::getDefault();
  FERRY_TRY(ferry::resize(dst, src, stream, {.filter = ferry::ResizeFilter::Area}));
  return stream.synchronize();
}

std::string shrink(Picture& small, const Picture& large) { return reasonOf(resize(small, large)); }

}  // namespace

#if IS_FOR_GPU
Backend gpuBackend() { return {ferry::kBackendName, start, shrink}; }
#else
Backend cpuBackend() { return {ferry::kBackendName, start, shrink}; }
#endif
