#include <libyuv.h>

#include "peers.hpp"

namespace ferry::bench {

// libyuv names channels from the high end of a word, so its ABGR is RGBA.
void addPeerConversion(Workload& workload, const Frame& dst, const Frame& src) {
  const auto start = [](const Frame& frame, std::size_t plane) { return frame.pitchedPlane(plane).devicePtr(); };
  const auto pitch = [](const Frame& frame, std::size_t plane) {
    return static_cast<int>(frame.pitchedPlane(plane).getPitch());
  };
  const auto width = static_cast<int>(dst.width());
  const auto height = static_cast<int>(dst.height());
  const std::pair formats(src.format(), dst.format());
  if (formats == std::pair(PixelFormat::NV12, PixelFormat::RGBA)) {
    workload.peer.name = "libyuv";
    workload.peer.calls.emplace_back([=] {
      libyuv::NV12ToABGR(start(src, 0), pitch(src, 0), start(src, 1), pitch(src, 1), start(dst, 0), pitch(dst, 0),
                         width, height);
    });
  } else if (formats == std::pair(PixelFormat::RGBA, PixelFormat::NV12)) {
    workload.peer.name = "libyuv";
    workload.peer.calls.emplace_back([=] {
      libyuv::ABGRToNV12(start(src, 0), pitch(src, 0), start(dst, 0), pitch(dst, 0), start(dst, 1), pitch(dst, 1),
                         width, height);
    });
  }
}

void addPeerResize(Workload& /*workload*/, const Frame& /*dst*/, const Frame& /*src*/, ResizeFilter /*filter*/) {}

void addPeerTranspose(Workload& workload, const Buffer2D& dst, const Buffer2D& src) {
  workload.peer.name = "libyuv";
  workload.peer.calls.emplace_back([=] {
    libyuv::TransposePlane(src.devicePtr(), static_cast<int>(src.getPitch()), dst.devicePtr(),
                           static_cast<int>(dst.getPitch()), static_cast<int>(src.getWidth()),
                           static_cast<int>(src.getHeight()));
  });
}

}  // namespace ferry::bench
