// For backends whose buffers have addresses.

#include <ferry/native.hpp>

#include "support/test.hpp"

namespace ferry::test {
namespace {

TEST_CASE("wrapped device memory works like any other, but is not Ferry's to release") {
  const auto owner = upload(std::vector{1, 2, 3, 4, 5, 6});
  CHECK(owner->get().raw() == owner->devicePtr());
  CHECK(owner->createSubBuffer(2).devicePtr() == owner->devicePtr() + 2);

  const Buffer<int> wrapped = Buffer<int>::wrap(owner->devicePtr() + 1, 2);
  REQUIRE_OK(fillBlocking(wrapped, 0));
  REQUIRE_OK(fillBlocking(adoptPitched(owner->devicePtr() + 3, {4, 2, 8}), 9));
  CHECK(download(owner) == std::vector{1, 0, 0, 9, 5, 9});
  CHECK_REFUSED(memcpyBlocking(owner, wrapped), "overlap");
  CHECK_REFUSED(wrapped.release(), "wrapped");
  CHECK_REFUSED(memsetToZeroBlocking(Buffer<int>::wrap(nullptr, 4)), "wrap");
  CHECK_REFUSED(memsetToZeroBlocking(Buffer<int>::wrap(owner->devicePtr(), SIZE_MAX / 2)), "wrap");
}

TEST_CASE("allocations have the alignment and pitch that the device states") {
  const DeviceLimits limits = take(Device{}.info()).limits;
  const UniqueBuffer2D rows = take(uniqueBuffer2D(3, 2, "rows"));
  CHECK(reinterpret_cast<std::uintptr_t>(rows->devicePtr()) % limits.bufferAlignmentBytes == 0);
  CHECK(rows->getPitch() == limits.pitchAlignmentBytes);
  CHECK(rows->view({1, 1, 1, 1}).get().raw() == rows->devicePtr() + rows->get().pitchBytes() + 1);
}

}  // namespace
}  // namespace ferry::test
