#include "backend.hpp"
#include "support/canvas.hpp"
#include "support/gate.hpp"
#include "support/imports.hpp"

namespace ferry::test {
namespace {

constexpr std::size_t kSide = 8;
constexpr std::size_t kTiles = 40;

Rect tile(std::size_t index) { return {index * kSide, 0, kSide, kSide}; }

Canvas rowOfTiles(Random& random) { return {Storage::Buffer, kTiles * kSide, kSide, TexelFormat::RGBA8, random}; }

/// False, and the test skipped, on a backend that launches no kernel for a copy.
bool batchesOrSkip() {
  const detail::Area rows{.layout = {1, 2, 4}};
  const bool batches = backend::kernelCopiesFaster(rows, rows);
  if (!batches) {
    skip("the backend copies without kernels");
  }
  return batches;
}

Status copyAndModel(Canvas& dst, Rect to, Canvas& src, Rect from, Stream stream) {
  dst.modelCopy(to, src, from);
  return memcpyAsync(dst.view(to), src.source(from), stream);
}

TEST_CASE("recorded small copies share a launch, 16 at a time") {
  if (!batchesOrSkip()) {
    return;
  }
  Random random(1);
  Canvas src = rowOfTiles(random);
  Canvas dst = rowOfTiles(random);
  const Stream stream = Stream::getDefault();
  const Recording recording = take(Recording::record([&] {
    for (std::size_t index = 0; index < kTiles; ++index) {
      FERRY_TRY(copyAndModel(dst, tile(kTiles - 1 - index), src, tile(index / 2), stream));
    }
    return Status::OK();
  }));
  CHECK(recording.stepCount() == 3);
  REQUIRE_OK(recording.replay(stream));
  REQUIRE_BYTES(dst.actual(), dst.expected());
}

TEST_CASE("a recorded copy stays after one whose memory it reads or writes") {
  if (!batchesOrSkip()) {
    return;
  }
  Random random(2);
  const Stream stream = Stream::getDefault();
  // The first copy is from tile 2 to tile 0. These touch it in their first or last column alone.
  const Rect overItsDestination{kSide - 1, 0, kSide, kSide};
  const Rect overItsSource{kSide + 1, 0, kSide, kSide};
  struct Second {
    Rect to;
    Rect from;
    std::size_t steps;
  };
  for (const Second& second :
       {Second{tile(5), overItsDestination, 2}, Second{overItsDestination, tile(5), 2},
        Second{overItsSource, tile(5), 2}, Second{tile(5), overItsSource, 1}, Second{tile(1), tile(3), 1}}) {
    Canvas image = rowOfTiles(random);
    const Recording recording = take(Recording::record([&] {
      FERRY_TRY(copyAndModel(image, tile(0), image, tile(2), stream));
      return copyAndModel(image, second.to, image, second.from, stream);
    }));
    CHECK(recording.stepCount() == second.steps);
    REQUIRE_OK(recording.replay(stream));
    REQUIRE_BYTES(image.actual(), image.expected());
  }
}

TEST_CASE("a recorded copy stays after the other work that it follows, on any stream") {
  Random random(3);
  const UniqueStream stream = take(UniqueStream::create());
  const UniqueStream other = take(UniqueStream::create());
  Canvas host(Storage::HostBuffer, kSide, kSide, TexelFormat::RGBA8, random);
  for (const Stream uploading : {stream.borrow(), other.borrow()}) {
    Canvas src = rowOfTiles(random);
    Canvas dst = rowOfTiles(random);
    const Recording recording = take(Recording::record([&] {
      FERRY_TRY(copyAndModel(dst, tile(0), src, tile(0), stream));
      delay(uploading);
      FERRY_TRY(copyAndModel(src, tile(1), host, tile(0), uploading));
      FERRY_TRY(stream->synchronizeOnStream(uploading));
      return copyAndModel(dst, tile(1), src, tile(1), stream);
    }));
    REQUIRE_OK(recording.replay(stream));
    REQUIRE_BYTES(dst.actual(), dst.expected());
  }
}

TEST_CASE("recorded copies through two mappings of one memory keep their order") {
  if (!exportsOrSkip()) {
    return;
  }
  const ExternalMemory exported = take(ExternalMemory::allocate(4096, "exported"));
  const ExternalMemory imported = take(ExternalMemory::import(exported.handle(), "imported"));
  const Bytes bytes = Random(4).bytes(4096);
  const auto src = upload(bytes);
  const auto dst = upload(Bytes(4096));
  const Stream stream = Stream::getDefault();
  const Recording recording = take(Recording::record([&] {
    FERRY_TRY(memcpyAsync(take(exported.buffer<std::uint8_t>(0, 4096)), src, stream));
    return memcpyAsync(dst, take(imported.buffer<std::uint8_t>(0, 4096)), stream);
  }));
  CHECK(recording.stepCount() == 2);
  REQUIRE_OK(recording.replay(stream));
  REQUIRE_BYTES(download(dst), bytes);
}

bool overlap(Rect a, Rect b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

TEST_CASE("recorded copies of any shape and alignment give what they would one by one") {
  constexpr std::size_t kWidth = 1024;
  constexpr std::size_t kHeight = 600;
  Random random(5);
  const Stream stream = Stream::getDefault();
  for (int round = 0; round < 20; ++round) {
    std::array images{Canvas(Storage::Buffer, kWidth, kHeight, TexelFormat::R8, random),
                      Canvas(Storage::Buffer2D, kWidth, kHeight, TexelFormat::R8, random)};
    const Recording recording = take(Recording::record([&] {
      Canvas* dst = images.data();
      Canvas* src = images.data();
      for (int copy = 0; copy < 200; ++copy) {
        if (random.between(0, 15) == 0) {
          dst = &images[random.between(0, 1)];
          src = &images[random.between(0, 1)];
        }
        const std::size_t unit = random.between(0, 1) == 0 ? 1 : 16;
        const bool large = random.between(0, 15) == 0;
        const std::size_t units = random.between(1, (large ? kWidth : 160) / unit);
        const std::size_t height = random.between(1, large ? kHeight : 20);
        const auto place = [&] {
          const Rect rect = placeRandomly(random, units, height, kWidth / unit, kHeight);
          return Rect{rect.x * unit, rect.y, units * unit, height};
        };
        const Rect to = place();
        const Rect from = place();
        FERRY_TRY(dst == src && overlap(to, from) ? Status::OK() : copyAndModel(*dst, to, *src, from, stream));
      }
      return Status::OK();
    }));
    REQUIRE_OK(recording.replay(stream));
    for (Canvas& image : images) {
      REQUIRE_BYTES(image.actual(), image.expected());
    }
  }
}

}  // namespace
}  // namespace ferry::test
