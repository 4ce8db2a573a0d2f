#include "peers.hpp"

#include <array>

#include <ferry/native.hpp>

namespace ferry::bench {
namespace {

using detail::Area;
using detail::MemoryKind;
using Triple = std::array<std::size_t, 3>;

template <typename Call>
void addPeer(Workload& workload, const char* name, Call call) {
  workload.peer.name = name;
  workload.peer.calls.emplace_back([name, call, queue = workload.stream->get().raw()] {
    if (const cl_int error = call(queue); error != CL_SUCCESS) {
      throw std::runtime_error(name + (" failed with " + std::to_string(error)));
    }
  });
}

cl_mem memoryOf(const Area& area) { return static_cast<cl_mem>(area.memory.address.object); }

Triple originOf(const Area& area) {
  return {area.memory.address.offset % area.layout.pitchBytes, area.memory.address.offset / area.layout.pitchBytes, 0};
}

void addImageCopy(Workload& workload, const Area& dst, const Area& src) {
  const Area& image = dst.memory.kind == MemoryKind::Image ? dst : src;
  const Triple region{image.layout.widthBytes / image.format.bytes(), image.layout.height, 1};
  if (&image == &dst) {
    addPeer(workload, "clEnqueueCopyBufferToImage", [=](cl_command_queue queue) {
      return clEnqueueCopyBufferToImage(queue, memoryOf(src), memoryOf(dst), 0, Triple{}.data(), region.data(), 0,
                                        nullptr, nullptr);
    });
  } else {
    addPeer(workload, "clEnqueueCopyImageToBuffer", [=](cl_command_queue queue) {
      return clEnqueueCopyImageToBuffer(queue, memoryOf(src), memoryOf(dst), Triple{}.data(), region.data(), 0, 0,
                                        nullptr, nullptr);
    });
  }
}

}  // namespace

void addPeerCopy(Workload& workload, const Area& dst, const Area& src) {
  const detail::Address to = dst.memory.address;
  const detail::Address from = src.memory.address;
  const Layout2D rows = dst.layout;
  if (dst.memory.kind == MemoryKind::Image || src.memory.kind == MemoryKind::Image) {
    addImageCopy(workload, dst, src);
  } else if (rows.height > 1) {
    addPeer(workload, "clEnqueueCopyBufferRect", [=](cl_command_queue queue) {
      return clEnqueueCopyBufferRect(queue, memoryOf(src), memoryOf(dst), originOf(src).data(), originOf(dst).data(),
                                     Triple{rows.widthBytes, rows.height, 1}.data(), src.layout.pitchBytes, 0,
                                     rows.pitchBytes, 0, 0, nullptr, nullptr);
    });
  } else if (from.object == nullptr) {
    addPeer(workload, "clEnqueueWriteBuffer", [=](cl_command_queue queue) {
      return clEnqueueWriteBuffer(queue, memoryOf(dst), CL_FALSE, to.offset, rows.widthBytes, from.pointer(), 0,
                                  nullptr, nullptr);
    });
  } else if (to.object == nullptr) {
    addPeer(workload, "clEnqueueReadBuffer", [=](cl_command_queue queue) {
      return clEnqueueReadBuffer(queue, memoryOf(src), CL_FALSE, from.offset, rows.widthBytes, to.pointer(), 0, nullptr,
                                 nullptr);
    });
  } else {
    addPeer(workload, "clEnqueueCopyBuffer", [=](cl_command_queue queue) {
      return clEnqueueCopyBuffer(queue, memoryOf(src), memoryOf(dst), from.offset, to.offset, rows.widthBytes, 0,
                                 nullptr, nullptr);
    });
  }
}

/// OpenCL fills no rectangles.
void addPeerMemset(Workload& /*workload*/, const Area& /*dst*/) {}

/// clCreateBuffer leaves the cost to the first use, so it is no peer.
void addPeerAllocation(Workload& /*workload*/, MemoryKind /*kind*/, std::size_t /*bytes*/) {}
void addPeerAllocationOnStream(Workload& /*workload*/, std::size_t /*bytes*/) {}

/// OpenCL has no batch of copies.
void addPeerRectangles(Workload& /*workload*/, const Buffer2D& /*dst*/, const Buffer2D& /*src*/,
                       std::size_t /*pixelBytes*/, std::span<const RectCopy> /*copies*/) {}

void useNatively(Stream stream) { static_cast<void>(stream.get()); }

}  // namespace ferry::bench
