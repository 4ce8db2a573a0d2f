#include "peers.hpp"

#include <ferry/native.hpp>

namespace ferry::bench {
namespace {

using detail::Area;
using detail::MemoryKind;

template <typename Call>
void addPeer(Workload& workload, const char* name, Call call) {
  workload.peer.name = name;
  workload.peer.calls.emplace_back([call] {
    if (const cudaError_t error = call(); error != cudaSuccess) {
      throw std::runtime_error(cudaGetErrorString(error));
    }
  });
}

cudaArray_t arrayOf(const Area& area) {
  return static_cast<cudaArray_t>(static_cast<const backend::Image*>(area.memory.address.object)->array);
}

}  // namespace

void addPeerCopy(Workload& workload, const Area& dst, const Area& src) {
  require(useDefaultBackendDevice());
  cudaStream_t stream = workload.stream->get();
  void* const to = dst.memory.address.pointer();
  const void* const from = src.memory.address.pointer();
  const Layout2D rows = dst.layout.height > 1 ? dst.layout : src.layout;
  const auto onDevice = [](const Area& area) { return area.memory.kind == MemoryKind::Device; };
  if (dst.memory.kind == MemoryKind::Image) {
    addPeer(workload, "cudaMemcpy2DToArrayAsync", [=, array = arrayOf(dst)] {
      return cudaMemcpy2DToArrayAsync(array, 0, 0, from, rows.widthBytes, rows.widthBytes, rows.height,
                                      cudaMemcpyDeviceToDevice, stream);
    });
  } else if (src.memory.kind == MemoryKind::Image) {
    addPeer(workload, "cudaMemcpy2DFromArrayAsync", [=, array = arrayOf(src)] {
      return cudaMemcpy2DFromArrayAsync(to, rows.widthBytes, array, 0, 0, rows.widthBytes, rows.height,
                                        cudaMemcpyDeviceToDevice, stream);
    });
  } else if (rows.height > 1) {
    addPeer(workload, "cudaMemcpy2DAsync", [=, srcPitch = src.layout.pitchBytes] {
      return cudaMemcpy2DAsync(to, rows.pitchBytes, from, srcPitch, rows.widthBytes, rows.height,
                               cudaMemcpyDeviceToDevice, stream);
    });
  } else {
    const cudaMemcpyKind toDevice = onDevice(src) ? cudaMemcpyDeviceToDevice : cudaMemcpyHostToDevice;
    addPeer(workload, "cudaMemcpyAsync", [=, kind = onDevice(dst) ? toDevice : cudaMemcpyDeviceToHost] {
      return cudaMemcpyAsync(to, from, rows.widthBytes, kind, stream);
    });
  }
}

void addPeerMemset(Workload& workload, const Area& dst) {
  require(useDefaultBackendDevice());
  addPeer(workload, "cudaMemset2DAsync", [dst, stream = workload.stream->get().raw()] {
    return cudaMemset2DAsync(dst.memory.address.pointer(), dst.layout.pitchBytes, 0x5A, dst.layout.widthBytes,
                             dst.layout.height, stream);
  });
}

void addPeerAllocation(Workload& workload, MemoryKind kind, std::size_t bytes) {
  require(useDefaultBackendDevice());
  const bool pinned = kind == MemoryKind::Pinned;
  addPeer(workload, pinned ? "cudaMallocHost, cudaFreeHost" : "cudaMalloc, cudaFree", [=] {
    void* memory = nullptr;
    const cudaError_t error = pinned ? cudaMallocHost(&memory, bytes) : cudaMalloc(&memory, bytes);
    return error != cudaSuccess ? error : (pinned ? cudaFreeHost : cudaFree)(memory);
  });
}

void addPeerAllocationOnStream(Workload& workload, std::size_t bytes) {
  require(useDefaultBackendDevice());
  // By default the driver's pool gives its memory back at every wait, which would flatter Ferry.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keptBytes = UINT64_MAX;
  cudaDeviceGetDefaultMemPool(&pool, take(Device{}.index()));
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keptBytes);
  addPeer(workload, "cudaMallocAsync, FreeAsync", [bytes, stream = workload.stream->get().raw()] {
    void* memory = nullptr;
    const cudaError_t error = cudaMallocAsync(&memory, bytes, stream);
    return error != cudaSuccess ? error : cudaFreeAsync(memory, stream);
  });
}

#if CUDART_VERSION >= 13000
void addPeerRectangles(Workload& workload, const Buffer2D& dst, const Buffer2D& src, std::size_t pixelBytes,
                       std::span<const RectCopy> copies) {
  require(useDefaultBackendDevice());
  const auto operandAt = [&](const Buffer2D& image, std::size_t x, std::size_t y) {
    cudaMemcpy3DOperand operand{};
    operand.type = cudaMemcpyOperandTypePointer;
    operand.op.ptr = {image.devicePtr() + y * image.getPitch() + x * pixelBytes, image.getPitch(), 0, {}};
    return operand;
  };
  auto& batch = workload.keep(std::vector<cudaMemcpy3DBatchOp>{});
  for (const auto& [from, toX, toY, source] : copies) {
    batch.push_back({operandAt(src, from.x, from.y),
                     operandAt(dst, toX, toY),
                     {from.width * pixelBytes, from.height, 1},
                     cudaMemcpySrcAccessOrderStream,
                     0});
  }
  addPeer(workload, "cudaMemcpy3DBatchAsync", [&batch, stream = workload.stream->get().raw()] {
    return cudaMemcpy3DBatchAsync(batch.size(), batch.data(), 0, stream);
  });
}
#else
/// Older toolkits lack the call, or give it other arguments.
void addPeerRectangles(Workload& /*workload*/, const Buffer2D& /*dst*/, const Buffer2D& /*src*/,
                       std::size_t /*pixelBytes*/, std::span<const RectCopy> /*copies*/) {}
#endif

void useNatively(Stream stream) { static_cast<void>(stream.get()); }

}  // namespace ferry::bench
