#include <algorithm>
#include <cstdint>

#include "peers.hpp"

namespace ferry::bench {
namespace {

constexpr std::size_t kPixel = 4;
constexpr Layout2D kImage8K{k8K.width * kPixel, k8K.height};
constexpr std::size_t kBytes8K = kImage8K.widthBytes * kImage8K.height;
constexpr std::size_t kBytes4K = k4K.width * k4K.height * kPixel;

template <typename Operand>
const detail::Area& areaOf(const Operand& operand) {
  return detail::Access::ref(operand).area;
}

/// Adds one set of data to a copy case. The first also checks Ferry's result.
template <typename To, typename From>
void addCopy(Workload& workload, To dst, From src, std::span<const std::byte> expected) {
  const auto copy = [dst, src, stream = workload.stream.borrow()] { require(memcpyAsync(dst, src, stream)); };
  if (workload.ferry.calls.empty()) {
    require(memsetToZeroBlocking(dst));
    copy();
    checkOutput(dst, expected);
  }
  workload.ferry.calls.emplace_back(copy);
  addPeerCopy(workload, areaOf(Destination(dst)), areaOf(Source(src)));
}

void copyLinear(Workload& workload, std::size_t bytes) {
  for (std::size_t set = 0; set < setsFor(2 * bytes); ++set) {
    addCopy(workload, workload.randomBuffer(bytes), workload.randomBuffer(bytes), randomBytes(bytes));
  }
}

void copySmall(Workload& workload) {
  constexpr std::size_t kBytes = 4096;
  const std::size_t sets = setsFor(2 * kBytes);
  const Buffer<std::byte> dst = workload.randomBuffer(sets * kBytes);
  const Buffer<std::byte> src = workload.randomBuffer(sets * kBytes);
  for (std::size_t at = 0; at < sets * kBytes; at += kBytes) {
    addCopy(workload, dst.createSubBuffer(at, kBytes), src.createSubBuffer(at, kBytes), randomBytes(kBytes));
  }
}

Buffer2D randomImage(Workload& workload, const Layout2D& layout) {
  const Buffer2D image = workload.keep(take(uniqueBuffer2D(layout.widthBytes, layout.height, "benchmark"))).borrow();
  require(memcpyBlocking(image, randomBytes(layout.widthBytes * layout.height)));
  return image;
}

void copyRectangle(Workload& workload, const Layout2D& image, const ByteRect& from, std::size_t toXBytes) {
  std::vector<std::byte> expected;
  for (std::size_t y = from.y; y < from.y + from.height; ++y) {
    const std::span row = randomBytes((y + 1) * image.widthBytes).subspan(y * image.widthBytes + from.xBytes);
    expected.insert(expected.end(), row.data(), row.data() + from.widthBytes);
  }
  for (std::size_t set = 0; set < setsFor(2 * image.widthBytes * image.height); ++set) {
    addCopy(workload, randomImage(workload, image).view({toXBytes, from.y, from.widthBytes, from.height}),
            randomImage(workload, image).view(from), expected);
  }
  workload.limitByCopy(2 * expected.size());
}

SurfaceView randomSurface(Workload& workload) {
  Surface& surface = workload.keep(take(Surface::allocate(k8K.width, k8K.height, TexelFormat::RGBA8, "benchmark")));
  require(memcpyBlocking(surface, randomBytes(kBytes8K)));
  return surface.view();
}

Buffer<std::byte> randomDevice(Workload& workload) { return workload.randomBuffer(kBytes8K); }

HostBuffer<std::byte> randomPinned(Workload& workload) {
  const HostBuffer<std::byte> buffer = workload.keep(take(uniqueHostBuffer<std::byte>(kBytes8K, "benchmark"))).borrow();
  std::ranges::copy(randomBytes(kBytes8K), buffer.hostPtr());
  return buffer;
}

std::span<std::byte> randomVector(Workload& workload) {
  return workload.keep(std::vector(randomBytes(kBytes8K).begin(), randomBytes(kBytes8K).end()));
}

/// Copies an 8K image between what the two functions make.
template <auto MakeDst, auto MakeSrc, std::size_t LimitBytes = 0>
void copy8K(Workload& workload) {
  for (std::size_t set = 0; set < setsFor(kBytes8K); ++set) {
    addCopy(workload, MakeDst(workload), MakeSrc(workload), randomBytes(kBytes8K));
  }
  if (LimitBytes != 0) {
    workload.limitByCopy(LimitBytes);
  }
}

void fillRectangle(Workload& workload) {
  static constexpr std::uint32_t kColour = 0xFF204080;
  for (std::size_t set = 0; set < setsFor(kBytes8K); ++set) {
    const Buffer2D view = randomImage(workload, kImage8K).view<std::uint32_t>({0, 0, k4K.width, k4K.height});
    workload.ferry.calls.emplace_back([view, on = workload.stream.borrow()] { require(fillAsync(view, kColour, on)); });
    addPeerMemset(workload, areaOf(Destination(view)));
    if (set == 0) {
      workload.ferry.calls.front()();
      const std::vector expected(k4K.width * k4K.height, kColour);
      checkOutput(view, std::as_bytes(std::span(expected)));
    }
  }
}

enum class IdleStreams : bool { UsedThroughFerry, UsedNatively };

template <template <typename> class Handle, detail::MemoryKind Kind, IdleStreams Use = IdleStreams::UsedThroughFerry>
void allocate4K(Workload& workload) {
  for (int index = 0; index < 2; ++index) {
    const Stream idle = workload.keep(take(UniqueStream::create())).borrow();
    require(memsetToZeroBlocking(workload.randomBuffer(kMiB), idle));
    if (Use == IdleStreams::UsedNatively) {
      useNatively(idle);
    }
  }
  workload.ferry.calls.emplace_back([] { require(take(Handle<std::byte>::allocate(kBytes4K, "frame")).release()); });
  addPeerAllocation(workload, Kind, kBytes4K);
}

}  // namespace

void addCopyCases() {
  using detail::MemoryKind;
  addCase("copy_linear_8k", [](Workload& workload) { copyLinear(workload, kBytes8K); });
  addCase("copy_small", copySmall);
  addCase("copy_2d_4k",
          [](Workload& workload) { copyRectangle(workload, kImage8K, {0, 0, k4K.width * kPixel, k4K.height}, 0); });
  addCase("copy_2d_unaligned_4k", [](Workload& workload) {
    copyRectangle(workload, kImage8K, {1 * kPixel, 0, 3839 * kPixel, k4K.height}, 3 * kPixel);
  });
  addCase("copy_2d_bytes_8k",
          [](Workload& workload) { copyRectangle(workload, {7681, k8K.height}, {1, 0, 7679, k8K.height}, 2); });
  addCase("to_surface_8k", copy8K<randomSurface, randomDevice, 2 * kBytes8K>);
  addCase("from_surface_8k", copy8K<randomDevice, randomSurface, 2 * kBytes8K>);
  addCase("fill_2d_4k", fillRectangle);
  addCase("upload_pinned_8k", copy8K<randomDevice, randomPinned>);
  addCase("upload_pageable_8k", copy8K<randomDevice, randomVector>);
  addCase("download_pageable_8k", copy8K<randomVector, randomDevice>);
  addCase("allocate_4k", allocate4K<Buffer, MemoryKind::Device>);
  addCase("allocate_4k_native_streams", allocate4K<Buffer, MemoryKind::Device, IdleStreams::UsedNatively>);
  addCase("allocate_pinned_4k", allocate4K<HostBuffer, MemoryKind::Pinned>);
}

}  // namespace ferry::bench
