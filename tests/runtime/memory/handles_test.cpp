#include <array>
#include <limits>

#include "support/test.hpp"

namespace ferry::test {
namespace {

constexpr std::size_t kHuge = std::numeric_limits<std::size_t>::max();

static_assert(std::is_trivially_copyable_v<Buffer<int>> && std::is_trivially_copyable_v<HostBuffer<int>> &&
              std::is_trivially_copyable_v<Buffer2D>);
static_assert(std::is_convertible_v<Buffer<int>, Buffer<const int>> &&
              !std::is_convertible_v<Buffer<const int>, Buffer<int>>);
static_assert(std::is_same_v<decltype(Buffer<const int>{}.as<float>()), Buffer<const float>>);
static_assert(std::is_convertible_v<HostBuffer<int>, int*> && !std::is_convertible_v<HostBuffer<const int>, int*>);
static_assert(!std::is_copy_constructible_v<Surface> && !std::is_copy_constructible_v<UniqueBuffer<int>>);

// What is const cannot be written, and an async copy takes no temporary container.
static_assert(!std::is_convertible_v<Buffer<const int>, Destination> &&
              !std::is_convertible_v<ConstBuffer2D, Destination>);
static_assert(!std::is_convertible_v<const Surface&, Destination> && !std::is_convertible_v<const int*, Destination>);
static_assert(!std::is_convertible_v<const std::vector<int>&, Destination>);
static_assert(!std::is_convertible_v<std::vector<int>, LastingSource> &&
              std::is_convertible_v<std::vector<int>, Source>);
static_assert(!std::is_convertible_v<std::vector<std::string>&, Source>);

TEST_CASE("a buffer knows its size, and views know theirs") {
  const UniqueBuffer<std::uint32_t> owner = upload<std::uint32_t>({0x01020304, 2, 3, 4, 5});
  const Buffer<std::uint32_t> buffer = owner.borrow();
  CHECK(buffer.numElements() == 5);
  CHECK(buffer.byteSize() == 20);
  CHECK(buffer == buffer.as<std::uint8_t>().as<std::uint32_t>());
  CHECK(buffer.as_const() == buffer);
  CHECK_FALSE(buffer == buffer.createSubBuffer(1));
  CHECK(download<std::uint32_t>(buffer.createSubBuffer(1).createSubBuffer(1, 2), 2) ==
        std::vector<std::uint32_t>{3, 4});
  CHECK(download(buffer.as<std::uint8_t>().createSubBuffer(1, 2), 2) == Bytes{3, 2});
  CHECK(buffer.createSubBuffer(5).wasAllocated());
}

TEST_CASE("use after release, double release and release of a view are errors") {
  const Buffer<int> buffer = take(Buffer<int>::allocate(8, "weights"));
  const Buffer<int> view = buffer.createSubBuffer(0);
  CHECK_REFUSED(view.release(), "view of 'weights'");
  CHECK(buffer.wasAllocated());
  REQUIRE_OK(buffer.as_const().release());

  const UniqueBuffer<int> successor = take(uniqueBuffer<int>(8, "successor"));
  CHECK_FALSE(view.wasAllocated());
  CHECK_REFUSED(buffer.release(), "'weights' was already released");
  CHECK_REFUSED(memsetToZeroBlocking(view), "the destination 'weights' was already released");
  CHECK_REFUSED(memcpyBlocking(successor, buffer), "the source 'weights' was already released");
  CHECK_REFUSED(Buffer<int>{}.release(), "never allocated");
  CHECK_REFUSED(memsetToZeroBlocking(Buffer2D{}), "never allocated");

  // Long after, its slot belongs to another allocation.
  for (int round = 0; round < 5000; ++round) {
    const UniqueBuffer<int> other = take(uniqueBuffer<int>(0, "other"));
    REQUIRE_FALSE(buffer.wasAllocated());
  }
}

TEST_CASE("a bad view is rejected by every operation, with its reason") {
  const UniqueBuffer<std::uint8_t> owner = take(uniqueBuffer<std::uint8_t>(10, "ten"));
  const Buffer<std::uint8_t> bytes = owner.borrow();
  CHECK_FALSE(bytes.createSubBuffer(11).wasAllocated());
  CHECK_REFUSED(memsetToZeroBlocking(bytes.createSubBuffer(11)), "element 11", "10 of 'ten'");
  CHECK_REFUSED(memsetToZeroBlocking(bytes.createSubBuffer(4, 7).createSubBuffer(0, 0)), "7 elements from element 4");
  CHECK_REFUSED(memsetToZeroBlocking(bytes.createSubBuffer(2, kHuge)), "bad view");
  CHECK_REFUSED(bytes.createSubBuffer(11).release(), "bad view");
  CHECK_REFUSED(memsetToZeroBlocking(bytes.as<int>()), "10 bytes", "4-byte elements");
  CHECK_REFUSED(memsetToZeroBlocking(bytes.createSubBuffer(1, 8).as<int>()), "4-byte alignment");
  CHECK_REFUSED(memsetToZeroBlocking(pitched(bytes, {4, 2, 3})), "pitch of 3");
  CHECK_REFUSED(memsetToZeroBlocking(pitched(bytes, {4, 2, 7})), "10 bytes of 'ten'");
  CHECK_REFUSED(memsetToZeroBlocking(pitched(bytes, {1, kHuge / 2 + 2, 2})), "do not fit");
  CHECK_REFUSED(memsetToZeroBlocking(pitched(bytes, {4, 2, 6}).view({2, 0, 3, 1})), "3x1 at (2, 0)", "4x2");
  CHECK_REFUSED(memsetToZeroBlocking(pitched(bytes, {4, 2}).view<int>({kHuge / 4 + 1, 0, 1, 1})), "does not fit");
  REQUIRE_OK(memsetToZeroBlocking(pitched(bytes, {4, 2, 6})));
}

TEST_CASE("absurd sizes are refused") {
  CHECK_REFUSED(Buffer<double>::allocate(kHuge / 4, "big"), "Buffer::allocate 'big'", "overflow");
  CHECK_FAILS(Buffer<char>::allocate(kHuge, "big"), OutOfResources, "'big'");
  CHECK_FAILS(HostBuffer<char>::allocate(kHuge - 5, "big"), OutOfResources, "'big'");
  CHECK_REFUSED(Buffer2D::allocate(kHuge, 1, "big"), "overflow");
  CHECK_REFUSED(Buffer2D::allocate(kHuge / 2, 4, "big"), "overflow");
  CHECK_REFUSED(Surface::allocate(kHuge, 1, TexelFormat::R8, "big"), "limit");
  CHECK_REFUSED(CubemapSurface::allocate(kMiB, TexelFormat::R8, "big"), "limit");
  CHECK_REFUSED(Surface::allocate(4, 4, {ChannelType::U8, 3}, "rgb"), "1, 2 or 4 channels, not 3");
  REQUIRE_OK(uniqueBuffer<int>(1, "afterwards"));
}

TEST_CASE("empty memory can be allocated, copied and filled") {
  const Stream stream = Stream::getDefault();
  const auto buffer = take(uniqueBuffer<int>(0, "none"));
  const auto host = take(uniqueHostBuffer<int>(0, "none"));
  CHECK(buffer->wasAllocated());
  REQUIRE_OK(memcpyAsync(buffer, host, stream));
  REQUIRE_OK(memcpyBlocking(buffer, buffer));
  REQUIRE_OK(memcpyBlocking(buffer, static_cast<const int*>(nullptr)));
  REQUIRE_OK(fillAsync(buffer, 3, stream));
  for (const auto& [width, height] : {std::pair<std::size_t, std::size_t>{0, 5}, {5, 0}}) {
    const UniqueBuffer2D rows = take(uniqueBuffer2D(width, height, "none"));
    Surface surface = take(Surface::allocate(width, height, TexelFormat::R8, "none"));
    REQUIRE_OK(memcpyAsync(rows, surface, stream));
    REQUIRE_OK(memcpyAsync(surface, buffer, stream));
    REQUIRE_OK(memcpyBlocking(host, rows));
    REQUIRE_OK(fillAsync(rows, 1.5F, stream));
    REQUIRE_OK(memsetToZeroBlocking(surface));
  }
  REQUIRE_OK(take(stream.recordEvent()).synchronize());
}

TEST_CASE("unique owners release exactly once") {
  UniqueBuffer<int> owner;
  CHECK_FALSE(owner);
  REQUIRE_OK(owner.alloc(4U, "first"));
  const Buffer<const int> first = owner.borrow_const();
  CHECK_REFUSED(owner.alloc(4U, "again"), "recreate");
  REQUIRE_OK(owner.recreate(8U, "second"));
  CHECK_FALSE(first.wasAllocated());
  CHECK(getBufferPoolCurrentSize() == 32);

  const Buffer<int> loose = owner.releaseOwnership();
  CHECK_FALSE(owner);
  owner = UniqueBuffer<int>(loose);
  const auto result = uniqueBuffer<int>(2, "third");
  REQUIRE(result.ok());
  CHECK(result.borrow().numElements() == 2);
  owner = {};
  CHECK_FALSE(loose.wasAllocated());
}

TEST_CASE("the last shared owner releases") {
  const Buffer<int> buffer = take(Buffer<int>::allocate(4, "shared"));
  SharedBuffer<int> first(buffer);
  SharedBuffer<int> second = first;
  first = {};
  CHECK(second.borrow_const().wasAllocated());
  second = {};
  CHECK_FALSE(buffer.wasAllocated());
}

TEST_CASE("a surface moves, and its views know when it is gone") {
  Surface surface = take(Surface::allocate(7, 3, TexelFormat::RG16, "moved"));
  const SurfaceView view = surface.view({1, 1, 5, 2});
  CHECK(view.width() == 5);
  Surface other = std::move(surface);
  CHECK(other.width() == 7);
  CHECK(other.height() == 3);
  CHECK(other.format().name() == "RG16");
  REQUIRE_OK(memsetToZeroBlocking(view));
  other = {};
  CHECK_REFUSED(memsetToZeroBlocking(view), "'moved' was already released");
  CHECK_REFUSED(memsetToZeroBlocking(other), "moved from");
}

TEST_CASE("host buffers are ordinary pointers to the host") {
  for (const HostAlloc flags : {HostAlloc::Default, HostAlloc::WriteCombined}) {
    const HostBuffer<int> host = take(HostBuffer<int>::allocate(3, "host", flags));
    CHECK(HostBuffer<char>::getPoolSize() == 12);
    int* const pointer = host;
    std::ranges::copy(std::array{4, 5, 6}, pointer);
    const UniqueBuffer<int> device = take(uniqueBuffer<int>(3, "device"));
    REQUIRE_OK(memcpyBlocking(device, host.as_const()));
    CHECK(download(device) == std::vector{4, 5, 6});
    REQUIRE_OK(host.release());
  }
}

}  // namespace
}  // namespace ferry::test
