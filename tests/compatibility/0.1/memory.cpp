// Every kind of memory with its views and owners; copies, fills and pools; and memory that is shared with others.

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include <ferry/buffer.hpp>
#include <ferry/buffer2d.hpp>
#include <ferry/external_memory.hpp>
#include <ferry/external_semaphore.hpp>
#include <ferry/fill.hpp>
#include <ferry/frame_channel.hpp>
#include <ferry/geometry.hpp>
#include <ferry/handle_types.hpp>
#include <ferry/host2d.hpp>
#include <ferry/host_buffer.hpp>
#include <ferry/operand.hpp>
#include <ferry/pool.hpp>
#include <ferry/surface.hpp>
#include <ferry/texel_format.hpp>

#include "check.hpp"

using namespace ferry;

namespace compatibility {
namespace {

static_assert(std::is_trivially_copyable_v<Buffer<int>> && std::is_trivially_copyable_v<HostBuffer<int>> &&
              std::is_trivially_copyable_v<Buffer2D> && std::is_trivially_copyable_v<SurfaceView>);
static_assert(std::is_same_v<Buffer<int>::Element, int> && std::is_same_v<HostBuffer<const int>::Element, const int> &&
              std::is_same_v<Buffer2D::Element, std::byte> &&
              std::is_same_v<ConstSurfaceView::Element, const std::byte>);
static_assert(std::is_same_v<BasicBuffer2D<std::byte>, Buffer2D> && std::is_same_v<BasicHost2D<std::byte>, Host2D> &&
              std::is_same_v<BasicSurfaceView<std::byte>, SurfaceView> &&
              std::is_same_v<Unique<Buffer<int>>, UniqueBuffer<int>>);

Status buffers() {
  FERRY_TRY_ASSIGN(const Buffer<int> buffer, Buffer<int>::allocate(6, "six", {}));
  CHECK(buffer.wasAllocated() && buffer.numElements() == 6 && buffer.byteSize() == 24);
  FERRY_TRY(memcpyBlocking(buffer, countTo(6)));
  CHECK(onHost<int>(buffer.createSubBuffer(1, 2), 2) == Ints{2, 3});
  CHECK(onHost<int>(buffer.createSubBuffer(4), 2) == Ints{5, 6});
  CHECK(buffer.as<std::uint8_t>().numElements() == 24);

  const Buffer<const int> readOnly = buffer;
  CHECK(readOnly == buffer.as_const() && buffer != Buffer<int>() && !Buffer<int>().wasAllocated());
  CHECK(isRefused(memsetToZeroBlocking(buffer.createSubBuffer(5, 2))));

  FERRY_TRY(buffer.release());
  CHECK(!buffer.wasAllocated() && isRefused(buffer.release()) && isRefused(memsetToZeroBlocking(buffer)));
  return {};
}

Status hostBuffers() {
  const std::size_t before = getHostBufferPoolCurrentSize();
  FERRY_TRY_ASSIGN(const HostBuffer<int> pinned, HostBuffer<int>::allocate(4, "pinned"));
  CHECK(HostBuffer<int>::getPoolSize() == before + pinned.byteSize());
  std::ranges::copy(countTo(4), pinned.span().begin());
  int* const pointer = pinned;
  CHECK(pointer == pinned.hostPtr() && pinned.createSubBuffer(2).span()[0] == 3 &&
        pinned.as<char>().numElements() == 16);

  const HostBuffer<const int> readOnly = pinned;
  CHECK(readOnly == pinned.as_const() && !HostBuffer<int>().wasAllocated());
  CHECK(onHost<int>(readOnly.createSubBuffer(1, 2), 2) == Ints{2, 3});
  FERRY_TRY(pinned.release());

  for (const HostAlloc flags : {HostAlloc::Default, HostAlloc::WriteCombined}) {
    FERRY_TRY_ASSIGN(const UniqueHostBuffer<int> staging, uniqueHostBuffer<int>(1, "staging", flags));
    const auto value = onDevice(Ints{0});
    *staging->hostPtr() = 9;
    FERRY_TRY(memcpyAsync(value, staging, Stream::getDefault()));
    CHECK(onHost(value) == Ints{9});
  }
  return {};
}

Status owners() {
  UniqueBuffer<int> owner;
  CHECK(!owner);
  FERRY_TRY(owner.alloc(std::size_t{2}, "first"));
  CHECK(isRefused(owner.alloc(std::size_t{2}, "second")));
  const Buffer<int> first = owner.borrow();
  FERRY_TRY(owner.recreate(std::size_t{3}, "second", Device{}));
  CHECK(!first.wasAllocated() && owner->numElements() == 3 && owner.borrow_const().byteSize() == 12);

  UniqueBuffer<int> heir(owner.releaseOwnership());
  const Buffer<int> second = heir.borrow();
  SharedBuffer<int> shared = std::move(heir);
  SharedBuffer<int> last = shared;
  shared = {};
  CHECK(!owner && !shared && last && last.borrow() == second && last.borrow_const().wasAllocated());
  FERRY_TRY(fillBlocking(last, 4));
  CHECK(onHost<int>(last, 3) == Ints{4, 4, 4});
  last = SharedBuffer<int>(Buffer<int>::allocate(1, "third").value());
  CHECK(!second.wasAllocated());

  FERRY_TRY_ASSIGN(owner, UniqueBuffer<int>::adopt(Buffer<int>::allocate(1, "fourth")));
  const Buffer<int> fourth = owner.borrow();
  owner.reset();
  CHECK(!fourth.wasAllocated());

  UniqueHostBuffer<int> pinned;
  UniqueBuffer2D rows;
  FERRY_TRY(pinned.alloc(std::size_t{1}, "pinned", HostAlloc::Default));
  return rows.alloc(std::size_t{8}, std::size_t{2}, "rows");
}

Status deviceRows() {
  FERRY_TRY_ASSIGN(const Buffer2D rows, Buffer2D::allocate(12, 2, "rows", {}));
  CHECK(rows.wasAllocated() && rows.getWidth() == 12 && rows.getHeight() == 2 && rows.getPitch() >= 12);
  CHECK(rows.getPitch() % Device{}.info().value().limits.pitchAlignmentBytes == 0);
  FERRY_TRY(memcpyBlocking(rows, countTo(6)));
  CHECK(onHost<int>(rows.view({4, 0, 8, 2}), 4) == Ints{2, 3, 5, 6});
  CHECK(rows.view(ByteRect{.xBytes = 4, .y = 1, .widthBytes = 8, .height = 1}) == rows.view<int>({1, 1, 2, 1}));
  CHECK(onHost<int>(rows.view<int>(Rect{.x = 2, .y = 0, .width = 1, .height = 2}), 2) == Ints{3, 6});

  const ConstBuffer2D readOnly = rows;
  CHECK(readOnly == rows.as_const() && !Buffer2D().wasAllocated() && !rows.view({0, 0, 13, 1}).wasAllocated());
  FERRY_TRY(rows.release());

  const auto linear = onDevice(countTo(6));
  FERRY_TRY_ASSIGN(const UniqueBuffer2D owned, uniqueBuffer2D(8, 2, "owned", {}));
  FERRY_TRY(memcpyBlocking(owned, pitched(linear.borrow_const(), {8, 2, 12})));
  CHECK(onHost<int>(owned, 4) == Ints{1, 2, 4, 5});
  CHECK(Layout2D{8, 2} == Layout2D{.widthBytes = 8, .height = 2, .pitchBytes = 8});
  return {};
}

Status hostRows() {
  Ints values = countTo(6);
  const Layout2D layout{8, 2, 12};
  const Host2D rows = pitched(values, layout);
  CHECK(rows.wasAllocated() && rows.getWidth() == 8 && rows.getHeight() == 2 && rows.getPitch() == 12);
  CHECK(rows.hostPtr() == static_cast<void*>(values.data()) && !Host2D().wasAllocated());
  CHECK(rows.view<int>({1, 0, 1, 2}) == rows.view({4, 0, 4, 2}));

  const ConstHost2D readOnly = rows;
  CHECK(readOnly == rows.as_const() && onHost<int>(readOnly, 4) == Ints{1, 2, 4, 5});
  CHECK(onHost<int>(pitched(values.data() + 1, layout), 4) == Ints{2, 3, 5, 6});
  CHECK(onHost<int>(pitched(std::span<const int>(values), {4, 3, 8}), 3) == Ints{1, 3, 5});

  FERRY_TRY_ASSIGN(const auto pinned, uniqueHostBuffer<int>(4, "pinned"));
  FERRY_TRY(memcpyBlocking(pitched(pinned.borrow(), {8, 2}), rows));
  CHECK(pinned->span()[3] == 5);
  return {};
}

Status texelFormats() {
  struct Row {
    TexelFormat format;
    const char* name;
    ChannelType type;
    int channels;
    std::size_t bytes;
  };
  using enum ChannelType;
  const Row rows[] = {{TexelFormat::R8, "R8", U8, 1, 1},
                      {TexelFormat::RG8, "RG8", U8, 2, 2},
                      {TexelFormat::RGBA8, "RGBA8", U8, 4, 4},
                      {TexelFormat::R16, "R16", U16, 1, 2},
                      {TexelFormat::RG16, "RG16", U16, 2, 4},
                      {TexelFormat::RGBA16, "RGBA16", U16, 4, 8},
                      {TexelFormat::R16F, "R16F", F16, 1, 2},
                      {TexelFormat::RG16F, "RG16F", F16, 2, 4},
                      {TexelFormat::RGBA16F, "RGBA16F", F16, 4, 8},
                      {TexelFormat::R32F, "R32F", F32, 1, 4},
                      {TexelFormat::RG32F, "RG32F", F32, 2, 8},
                      {TexelFormat::RGBA32F, "RGBA32F", F32, 4, 16}};
  static_assert(TexelFormat::RG16.channelBytes() == 2 && TexelFormat{F32, 4}.bytes() == 16);
  for (const Row& row : rows) {
    CHECK(row.format == TexelFormat{.type = row.type, .channels = row.channels});
    CHECK(row.format.name() == row.name && row.format.bytes() == row.bytes);
    if (row.type != F16 || capabilities().halfFloats) {
      const Bytes texels(4 * row.bytes, 0x3C);
      FERRY_TRY_ASSIGN(Surface surface, Surface::allocate(2, 2, row.format, row.name));
      FERRY_TRY(memcpyBlocking(surface, texels));
      CHECK(onHost<std::uint8_t>(surface, texels.size()) == texels);
    }
  }
  return {};
}

Status surfaces() {
  Surface surface;
  CHECK(!surface);
  FERRY_TRY_ASSIGN(surface, Surface::allocate(3, 2, TexelFormat::RGBA8, "picture", {}));
  CHECK(surface && surface.width() == 3 && surface.height() == 2 && surface.format() == TexelFormat::RGBA8);
  FERRY_TRY(memcpyBlocking(surface.view(), countTo(6)));
  FERRY_TRY(fillBlocking(surface.view({0, 1, 1, 1}), 9));

  const Surface readOnly = std::move(surface);
  const ConstSurfaceView right = readOnly.view({1, 0, 2, 2});
  CHECK(right.width() == 2 && right.height() == 2 && right.format() == TexelFormat::RGBA8);
  CHECK(onHost<int>(right.view({1, 0, 1, 2}), 2) == Ints{3, 6});
  CHECK(onHost<int>(readOnly.view(), 6) == Ints{1, 2, 3, 9, 5, 6});
  CHECK(ConstSurfaceView(SurfaceView()).height() == 0);
  return {};
}

Status cubemaps() {
  static_assert(kCubeFaces == 6);
  const Stream stream = Stream::getDefault();
  FERRY_TRY_ASSIGN(CubemapSurface sky, CubemapSurface::allocate(2, TexelFormat::RGBA8, "sky", {}));
  CHECK(sky && sky.length() == 2 && sky.width() == 2 && sky.height() == 2 && sky.format() == TexelFormat::RGBA8);
  CHECK(!CubemapSurface());

  const std::array in{Ints(4, 1), Ints(4, 2), Ints(4, 3), Ints(4, 4), Ints(4, 5), Ints(4, 6)};
  std::array out{Ints(4), Ints(4), Ints(4), Ints(4), Ints(4), Ints(4)};
  FERRY_TRY(memcpyCubemapBlocking(sky, in[5], in[4], in[3], in[2], in[1], in[0], 2));
  FERRY_TRY(memcpyCubemapAsync(out[5], out[4], out[3], out[2], out[1], out[0], sky, 2, stream));
  FERRY_TRY(stream.synchronize());
  CHECK(out == in);

  out.fill(Ints(4));
  FERRY_TRY(memcpyCubemapAsync(sky, in[0], in[1], in[2], in[3], in[4], in[5], 2, stream));
  FERRY_TRY(memcpyCubemapBlocking(out[0], out[1], out[2], out[3], out[4], out[5], sky, 2));
  CHECK(out == in);

  std::size_t index = 0;
  for (const CubeFace face : {CubeFace::PositiveX, CubeFace::NegativeX, CubeFace::PositiveY, CubeFace::NegativeY,
                              CubeFace::PositiveZ, CubeFace::NegativeZ}) {
    CHECK(onHost<int>(std::as_const(sky).face(face), 4) == in[index++]);
    FERRY_TRY(memsetToZeroBlocking(sky.face(face)));
  }
  return {};
}

Status copies() {
  const Stream stream = Stream::getDefault();
  const auto buffer = onDevice(Ints(4));
  const Ints vector{1, 2, 3, 4};
  const std::array array{5, 6, 7, 8};
  const int plain[] = {9, 10, 11, 12};

  FERRY_TRY(memcpyAsync(buffer, vector, stream));
  FERRY_TRY(memcpyAsync(buffer, array, 12, stream));
  FERRY_TRY(memcpyBlocking(buffer, plain, 8, stream));
  FERRY_TRY(memcpyBlocking(buffer, Ints{13, 14}, 4));
  Ints result(4);
  FERRY_TRY(memcpyBlocking(result.data(), buffer, stream));
  CHECK(result == Ints{13, 10, 7, 4});

  const Destination destination = buffer;
  const LastingSource lasting = static_cast<const void*>(vector.data());
  const Source source = lasting;
  FERRY_TRY(memcpyBlocking(destination, source));
  FERRY_TRY(memcpyBlocking(std::span(result), buffer));
  CHECK(result == vector);
  CHECK(isRefused(memcpyBlocking(buffer, Ints(5))));

  const auto from = onDevice(countTo(9));
  const auto to = onDevice(Ints(8));
  FERRY_TRY(memcpy2DAsync(to, from, /*srcX=*/0, /*srcY=*/1, /*dstX=*/2, /*dstY=*/0, /*width=*/2, /*height=*/2,
                          /*srcPitch=*/3, /*dstPitch=*/4, stream));
  CHECK(onHost(to) == Ints{0, 0, 4, 5, 0, 0, 7, 8});
  return {};
}

Status memsets() {
  const Stream stream = Stream::getDefault();
  const auto bytes = onDevice(Bytes(4));
  FERRY_TRY(memsetAsync(bytes, 1, stream));
  FERRY_TRY(memsetToZeroAsync(bytes, 3, stream));
  CHECK(onHost(bytes) == Bytes{0, 0, 0, 1});
  FERRY_TRY(memsetBlocking(bytes, 2));
  FERRY_TRY(memsetToZeroBlocking(bytes, 2));
  CHECK(onHost(bytes) == Bytes{0, 0, 2, 2});
  FERRY_TRY(memsetBlocking(bytes, 3, stream));
  FERRY_TRY(memsetToZeroBlocking(bytes, 1, stream));
  CHECK(onHost(bytes) == Bytes{0, 3, 3, 3});
  FERRY_TRY(memsetToZeroBlocking(bytes->createSubBuffer(3), stream));
  FERRY_TRY(memsetToZeroAsync(bytes->createSubBuffer(1, 1), stream));
  CHECK(onHost(bytes) == Bytes{0, 0, 3, 0});
  return {};
}

Status fills() {
  FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
  const auto floats = onDevice(Floats(3));
  FERRY_TRY(fillAsync(floats, 2, stream));
  FERRY_TRY(fillBlocking(floats->createSubBuffer(1), 0.5F, stream));
  FERRY_TRY(fillBlocking(floats->createSubBuffer(2), -1, std::nullopt));
  CHECK(onHost(floats) == Floats{2, 0.5F, -1});

  using Rgb = std::array<std::uint8_t, 3>;
  FERRY_TRY_ASSIGN(const auto rows, uniqueBuffer2D(6, 2, "rows"));
  FERRY_TRY(fillAsync(rows, Rgb{1, 2, 3}, stream));
  FERRY_TRY(fillBlocking(rows->view<Rgb>({1, 1, 1, 1}), Rgb{7, 8, 9}, stream));
  CHECK(onHost<std::uint8_t>(rows, 12) == Bytes{1, 2, 3, 1, 2, 3, 1, 2, 3, 7, 8, 9});

  Ints host(2);
  FERRY_TRY(fillBlocking(host, 6));
  CHECK(host == Ints{6, 6});
  return {};
}

Status pools() {
  const MemoryPool pool = MemoryPool::ofDevice({});
  const std::size_t before = getBufferPoolCurrentSize();
  FERRY_TRY_ASSIGN(const auto buffer, uniqueBuffer<char>(1000, "counted", {}));
  CHECK(getBufferPoolCurrentSize() == before + 1000);
  CHECK(getBufferPoolCurrentSizeByDevices().at(static_cast<std::size_t>(Device{}.index().value())) >= 1000);

  FERRY_TRY_ASSIGN(const PoolStatistics statistics, pool.statistics());
  CHECK(statistics.liveBytes >= 1000 && statistics.peakLiveBytes >= statistics.liveBytes);
  CHECK(statistics.reservedBytes >= statistics.cachedBytes && statistics.capBytes >= statistics.liveBytes);
  CHECK(statistics.allocations > 0 && statistics.driverAllocations > 0);
  const NameStatistics counted = statistics.byName.at("counted");
  CHECK(counted.liveBytes == 1000 && counted.liveAllocations == 1);

  FERRY_TRY_ASSIGN(const std::vector<LiveAllocation> live, MemoryPool::ofDevice().liveAllocations());
  const auto found = std::ranges::find(live, "counted", &LiveAllocation::name);
  CHECK(found != live.end() && found->bytes == 1000);

  constexpr std::size_t kCap = std::size_t{256} << 20U;
  FERRY_TRY(pool.trim());
  FERRY_TRY(pool.setCap(kCap));
  CHECK(pool.statistics().value().capBytes == kCap);
  CHECK(uniqueBuffer<char>(kCap + 1, "too much").status().getType() == ErrType::OutOfResources);
  FERRY_TRY(pool.resetCap());
  CHECK(pool.statistics().value().capBytes == statistics.capBytes);

  FERRY_TRY_ASSIGN(const auto pinned, uniqueHostBuffer<char>(10, "counted"));
  CHECK(MemoryPool::pinned().statistics().value().byName.at("counted").liveBytes == 10);
  return {};
}

/// Good handles need another API, so these are all bad ones.
Status foreignHandles() {
  using enum MemoryHandleType;
  using enum SemaphoreHandleType;
  CHECK(toString(OpaqueFd) == "OpaqueFd" && toString(CudaAllocationFd) == "CudaAllocationFd");
  CHECK(toString(SharedMemoryFd) == "SharedMemoryFd" && toString(NvSciBuf) == "NvSciBuf");
  CHECK(toString(BinaryFd) == "BinaryFd" && toString(TimelineFd) == "TimelineFd" && toString(NvSciSync) == "NvSciSync");

  const MemoryHandle memory{.type = OpaqueFd, .fd = -1, .object = nullptr, .bytes = 4096, .dedicated = true};
  CHECK(!ExternalMemory::import(memory, "closed").ok());
  CHECK(!ExternalMemory::import({NvSciBuf, -1, nullptr, 4096, false}, "null", {}).ok());
  const SemaphoreHandle timeline{.type = TimelineFd, .fd = -1, .object = nullptr};
  CHECK(!ExternalSemaphore::import(timeline, "closed").ok());
  CHECK(!ExternalSemaphore::import({NvSciSync, -1, nullptr}, "null", {}).ok());

  const Stream stream = Stream::getDefault();
  const ExternalSemaphore none;
  const NvSciFence fence{.fence = nullptr};
  CHECK(isRefused(stream.wait(none)) && isRefused(stream.wait(none, 1)) && isRefused(stream.wait(none, fence)));
  CHECK(isRefused(stream.signal(none)) && isRefused(stream.signal(none, 1)) && isRefused(stream.signal(none, fence)));

  const ExternalMemory nothing;
  const TiledPlace place{.offsetBytes = 0, .renderTarget = true};
  CHECK(!nothing.surface(4, 4, TexelFormat::R8, place).ok());
  CHECK(!nothing.tiledFrame({PixelFormat::NV12, 4, 4}, {{0, false}, {4096}}).ok());
  return {};
}

Status externalMemory() {
  const DeviceCapabilities can = capabilities();
  if (!can.memoryExport) {
    return skip("the device exports no memory");
  }
  const Stream stream = Stream::getDefault();
  FERRY_TRY_ASSIGN(const ExternalMemory exported, ExternalMemory::allocate(4096, "exported", {}));
  const MemoryHandle handle = exported.handle();
  CHECK(handle.type == can.memoryExport && handle.fd >= 0 && handle.bytes >= 4096);
  CHECK(exported.byteSize() == handle.bytes && std::ranges::count(can.memoryImports, handle.type) == 1);

  const Ints values = countTo(8);
  FERRY_TRY_ASSIGN(const Buffer<int> all, exported.buffer<int>());
  CHECK(all.byteSize() == handle.bytes);
  FERRY_TRY(exported.beginAccess(stream));
  FERRY_TRY(memcpyAsync(all, values, stream));
  FERRY_TRY(exported.endAccess(stream));
  FERRY_TRY(stream.synchronize());

  FERRY_TRY_ASSIGN(const ExternalMemory imported, ExternalMemory::import(handle, "imported"));
  FERRY_TRY_ASSIGN(const Buffer<const int> part, imported.buffer<const int>(8, 2));
  FERRY_TRY_ASSIGN(const Buffer2D rows, imported.buffer2D({4, 2, 16}, 4));
  FERRY_TRY_ASSIGN(const Frame packed, imported.frame({PixelFormat::RGBA, 2, 2}));
  FERRY_TRY_ASSIGN(const Frame placed, imported.frame({PixelFormat::RGBA, 2, 2}, {{8, 16}}));
  FERRY_TRY(imported.beginAccess(stream));
  CHECK(onHost<int>(part, 2) == Ints{3, 4} && onHost<int>(rows, 2) == Ints{2, 6});
  CHECK(onHost<int>(packed.pitchedPlane(0), 4) == Ints{1, 2, 3, 4});
  CHECK(onHost<int>(placed.pitchedPlane(0), 4) == Ints{3, 4, 7, 8});
  return imported.endAccess(stream);
}

/// Only plain shared memory can hold a tiled image that no other API has made.
Status tiledImports() {
  const DeviceCapabilities can = capabilities();
  if (can.memoryExport != MemoryHandleType::SharedMemoryFd || !can.tiledImportOffsets) {
    return skip("the device's tiled images come from another API");
  }
  FERRY_TRY_ASSIGN(const ExternalMemory memory, ExternalMemory::allocate(3 * 4096, "tiled"));
  FERRY_TRY_ASSIGN(Surface surface, memory.surface(2, 2, TexelFormat::RGBA8));
  FERRY_TRY_ASSIGN(const UniqueFrame frame, memory.tiledFrame({PixelFormat::NV12, 2, 2}, {{4096}, {8192}}));
  FERRY_TRY(fillBlocking(surface, 5));
  FERRY_TRY(fillBlocking(frame, {1, 1, 1}));
  CHECK(onHost<int>(surface, 4) == Ints(4, 5) && onHost<std::uint8_t>(frame->surfacePlane(0), 4) == Bytes(4, 235));
  return {};
}

Status channels() {
  using namespace std::chrono_literals;
  static_assert(kMaxChannelFrames >= 64);
  if (!capabilities().memoryExport) {
    return skip("the device exports no memory");
  }
  int sockets[2] = {-1, -1};
  CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0);
  FERRY_TRY_ASSIGN(FrameChannel camera, FrameChannel::over(sockets[0]));
  FERRY_TRY_ASSIGN(const FrameChannel screen, FrameChannel::over(sockets[1], {}));
  close(sockets[0]);
  close(sockets[1]);
  CHECK(screen.receive(1ms).status().getType() == ErrType::TimedOut);

  const Stream stream = Stream::getDefault();
  SharedFrame frame;
  CHECK(!frame);
  FERRY_TRY_ASSIGN(frame, SharedFrame::allocate({PixelFormat::Gray8, 4, 2}, "shared", {}));
  FERRY_TRY(fillAsync(frame.borrow(), {1, 1, 1}, stream));
  FERRY_TRY(camera.send(std::move(frame), stream, 42));

  FERRY_TRY_ASSIGN(SharedFrame received, screen.receive(60s));
  CHECK(received && received.tag() == 42);
  CHECK(onHost<std::uint8_t>(received.borrow().pitchedPlane(0), 8) == Bytes(8, 255));
  FERRY_TRY(screen.send(std::move(received), stream));
  FERRY_TRY_ASSIGN(frame, camera.receive(Milliseconds(60'000)));
  CHECK(frame.tag() == 0);

  FERRY_TRY(stream.synchronize());
  frame = {};
  camera = {};
  CHECK(screen.receive(60s).status().getType() == ErrType::Disconnected);
  return {};
}

}  // namespace

Cases memoryCases() {
  return {CASE(buffers),        CASE(hostBuffers),    CASE(owners),       CASE(deviceRows),
          CASE(hostRows),       CASE(texelFormats),   CASE(surfaces),     CASE(cubemaps),
          CASE(copies),         CASE(memsets),        CASE(fills),        CASE(pools),
          CASE(foreignHandles), CASE(externalMemory), CASE(tiledImports), CASE(channels)};
}

}  // namespace compatibility
