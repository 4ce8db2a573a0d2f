#include "support/canvas.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

bool hasTwoDevices() {
  const bool has = take(listDevices()).size() >= 2;
  if (!has) {
    skip("there is only one device");
  }
  return has;
}

Canvas canvasOn(int device, Storage storage, TexelFormat format, Random& random) {
  const int before = take(Device{}.index());
  REQUIRE_OK(setDefaultBackendDevice(device));
  Canvas canvas(storage, 37, 21, format, random);
  REQUIRE_OK(setDefaultBackendDevice(before));
  return canvas;
}

TEST_CASE("every storage copies and fills between two devices, on a stream of either") {
  if (!hasTwoDevices()) {
    return;
  }
  Random random(70);
  for (const Storage to : kStorages) {
    for (const Storage from : kStorages) {
      for (const int device : {0, 1}) {
        Canvas dst = canvasOn(1 - device, to, TexelFormat::RGBA8, random);
        Canvas src = canvasOn(device, from, TexelFormat::RGBA8, random);
        const Stream stream = Stream::getDefault(Device(static_cast<int>(random.between(0, 1))));
        const Rect target = placeRandomly(random, 20, 9, 37, 21);
        const Rect origin = placeRandomly(random, 20, 9, 37, 21);
        REQUIRE_OK(memsetAsync(src.view({10, 5, 17, 8}), 3, stream));
        REQUIRE_OK(memcpyAsync(dst.view(target), src.source(origin), stream));
        REQUIRE_OK(stream.synchronize());
        src.modelFill({10, 5, 17, 8}, {3});
        dst.modelCopy(target, src, origin);
        REQUIRE_BYTES(dst.actual(), dst.expected());
      }
    }
  }
}

TEST_CASE("work on another device's memory does not wait for that device's streams") {
  if (!hasTwoDevices()) {
    return;
  }
  const auto here = take(uniqueBuffer<int>(9, "here", Device(0)));
  const auto there = take(uniqueBuffer<int>(9, "there", Device(1)));
  const Gate gate(Stream::getDefault(Device(1)));
  REQUIRE_OK(memcpyBlocking(there, here, Stream::getDefault(Device(0))));
  CHECK(gate.isHolding());
}

TEST_CASE("a stream waits for another device's without the host waiting") {
  if (!hasTwoDevices()) {
    return;
  }
  const UniqueStream early = take(UniqueStream::create({.device = Device(0)}));
  const UniqueStream late = take(UniqueStream::create({.device = Device(1)}));
  const auto first = take(uniqueBuffer<int>(1000, "first", Device(0)));
  const auto second = take(uniqueBuffer<int>(1000, "second", Device(1)));
  CHECK(getBufferPoolCurrentSizeByDevices()[1] == 4000);
  REQUIRE_OK(fillBlocking(first, 1));
  Gate gate(early);
  REQUIRE_OK(fillAsync(first, 2, early));
  const Event filled = take(early->recordEvent());
  REQUIRE_OK(late->waitOnEvent(filled));
  REQUIRE_OK(memcpyAsync(second, first, late));
  CHECK_FALSE(take(late->query()));
  CHECK(gate.isHolding());
  gate.open();
  CHECK(download(second) == std::vector(1000, 2));

  const Event copied = take(late->recordEvent());
  REQUIRE_OK(copied.synchronize());
  CHECK_REFUSED(copied.elapsedSince(filled), "devices 0 and 1");
}

}  // namespace
}  // namespace ferry::test
