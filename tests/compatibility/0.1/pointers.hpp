#pragma once

// What the backends whose memory has addresses have in common. It never follows a pointer.

#include <ferry/native.hpp>

#include "check.hpp"

namespace compatibility {

inline ferry::Status bufferPointers() {
  using namespace ferry;
  static_assert(kHasDevicePointers);
  const auto buffer = onDevice(countTo(4));
  const NativeBuffer<int> native = buffer->get();
  int* const pointer = native;
  const int* const readOnly = buffer.borrow_const().get();
  CHECK(pointer == native.raw() && pointer == buffer->devicePtr() && pointer == readOnly);
  CHECK(onHost<int>(Buffer<int>::wrap(pointer + 1, 2), 2) == Ints{2, 3});
  return {};
}

inline ferry::Status rowPointers() {
  using namespace ferry;
  FERRY_TRY_ASSIGN(const UniqueBuffer2D rows, uniqueBuffer2D(8, 2, "rows"));
  FERRY_TRY(memcpyBlocking(rows, countTo(4)));
  const NativeBuffer2D<std::byte> native = rows->get();
  unsigned char* const pointer = native;
  CHECK(pointer == native.raw() && pointer == rows->devicePtr() && native.pitchBytes() == rows->getPitch());

  const Buffer2D right = adoptPitched(pointer + 4, {4, 2, native.pitchBytes()});
  const ConstBuffer2D left = adoptPitched(rows.borrow_const().devicePtr(), {4, 2, native.pitchBytes()});
  CHECK(onHost<int>(left, 2) == Ints{1, 3} && onHost<int>(right, 2) == Ints{2, 4});
  return {};
}

}  // namespace compatibility
