#include "peers.hpp"

#include <cstring>

#include <ferry/native.hpp>

namespace ferry::bench {
namespace {

using detail::Area;

std::byte* startOf(const Area& area) {
  const detail::Address address = area.memory.address;
  if (address.object == nullptr) {
    return address.pointer();
  }
  return reinterpret_cast<std::byte*>(static_cast<const backend::Image*>(address.object)->texels) + address.offset;
}

}  // namespace

void addPeerCopy(Workload& workload, const Area& dst, const Area& src) {
  const Layout2D rows = dst.layout.height > 1 ? dst.layout : src.layout;
  const auto pitchOf = [&](const Area& area) {
    return area.layout.height > 1 ? area.layout.pitchBytes : rows.widthBytes;
  };
  workload.peer.name = "memcpy";
  workload.peer.calls.emplace_back(
      [rows, to = startOf(dst), from = startOf(src), dstPitch = pitchOf(dst), srcPitch = pitchOf(src)] {
        for (std::size_t y = 0; y < rows.height; ++y) {
          std::memcpy(to + y * dstPitch, from + y * srcPitch, rows.widthBytes);
        }
      });
}

void addPeerMemset(Workload& workload, const Area& dst) {
  workload.peer.name = "memset";
  workload.peer.calls.emplace_back([rows = dst.layout, to = startOf(dst)] {
    for (std::size_t y = 0; y < rows.height; ++y) {
      std::memset(to + y * rows.pitchBytes, 0x5A, rows.widthBytes);
    }
  });
}

/// malloc only reserves addresses, and leaves the cost to the first touch, so it is no peer.
void addPeerAllocation(Workload& /*workload*/, detail::MemoryKind /*kind*/, std::size_t /*bytes*/) {}
void addPeerAllocationOnStream(Workload& /*workload*/, std::size_t /*bytes*/) {}

void addPeerRectangles(Workload& /*workload*/, const Buffer2D& /*dst*/, const Buffer2D& /*src*/,
                       std::size_t /*pixelBytes*/, std::span<const RectCopy> /*copies*/) {}

void useNatively(Stream /*stream*/) {}

}  // namespace ferry::bench
