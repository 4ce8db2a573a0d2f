#include "runtime/seam/core.hpp"
#include "support/canvas.hpp"
#include "support/gate.hpp"
#include "support/imports.hpp"

namespace ferry::test {
namespace {

constexpr std::size_t kTileSide = 8;
constexpr std::size_t kTiles = 40;

Rect tile(std::size_t index) { return {index * kTileSide, 0, kTileSide, kTileSide}; }

Canvas rowOfTiles(Random& random) {
  return {Storage::Buffer, kTiles * kTileSide, kTileSide, TexelFormat::RGBA8, random};
}

/// False, and the test skipped, on a backend that launches no kernel for such a copy.
bool batchesOrSkip(const Layout2D& layout = {1, 2, 4}) {
  const detail::Area rows{.layout = layout};
  const bool batches = backend::kernelCopiesFaster(rows, rows);
  if (!batches) {
    skip("the backend copies these without a kernel");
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

TEST_CASE("recorded linear copies share a launch too") {
  if (!batchesOrSkip({16, 1})) {
    return;
  }
  const auto src = upload(std::vector{1, 2, 3, 4, 5});
  const auto dst = upload(std::vector(5, 0));
  const Stream stream = Stream::getDefault();
  const Recording recording = take(Recording::record([&] {
    FERRY_TRY(memcpyAsync(dst->createSubBuffer(3, 2), src->createSubBuffer(0, 2), stream));
    return memcpyAsync(dst->createSubBuffer(0, 3), src->createSubBuffer(2, 3), stream);
  }));
  CHECK(recording.stepCount() == 1);
  REQUIRE_OK(recording.replay(stream));
  CHECK(download(dst) == std::vector{3, 4, 5, 1, 2});
}

TEST_CASE("a replay, nested or not, needs the memory of every small copy") {
  const std::array sources{upload(std::vector{1, 2}), upload(std::vector{3, 4})};
  const auto first = upload(std::vector(2, 0));
  auto second = upload(std::vector(2, 0), "second");
  const Stream stream = Stream::getDefault();
  const Recording inner = take(Recording::record([&] {
    FERRY_TRY(memcpyAsync(first, sources[1], stream));
    return memcpyAsync(second, sources[0], stream);
  }));
  const Recording outer = take(Recording::record([&] { return inner.replay(stream); }));
  REQUIRE_OK(outer.replay(stream));
  CHECK(download(first) == std::vector{3, 4});
  CHECK(download(second) == std::vector{1, 2});
  second = {};
  CHECK_REFUSED(inner.replay(stream), "'second' was already released");
  CHECK_REFUSED(outer.replay(stream), "'second' was already released");
}

TEST_CASE("a recorded copy stays after one whose memory it reads or writes") {
  if (!batchesOrSkip()) {
    return;
  }
  Random random(2);
  const Stream stream = Stream::getDefault();
  // The first copy is from tile 2 to tile 0. These touch it in their first or last column alone.
  const Rect overItsDestination{kTileSide - 1, 0, kTileSide, kTileSide};
  const Rect overItsSource{kTileSide + 1, 0, kTileSide, kTileSide};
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
  Canvas host(Storage::HostBuffer, kTileSide, kTileSide, TexelFormat::RGBA8, random);
  for (const Stream uploading : {stream.borrow(), other.borrow()}) {
    Canvas uploaded = rowOfTiles(random);
    Canvas dst = rowOfTiles(random);
    const Recording recording = take(Recording::record([&] {
      FERRY_TRY(copyAndModel(dst, tile(0), uploaded, tile(0), stream));
      delay(uploading);
      FERRY_TRY(copyAndModel(uploaded, tile(1), host, tile(0), uploading));
      FERRY_TRY(stream->synchronizeOnStream(uploading));
      return copyAndModel(dst, tile(1), uploaded, tile(1), stream);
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

TEST_CASE("recorded copies of any shape and alignment give what they would one by one") {
  constexpr std::size_t kImageWidth = 1024;
  constexpr std::size_t kImageHeight = 600;
  Random random(5);
  const Stream stream = Stream::getDefault();
  for (int round = 0; round < 20; ++round) {
    // A processor batches only the smallest.
    const std::size_t mostRows = round % 2 == 0 ? 4 : 40;
    std::array images{Canvas(Storage::Buffer, kImageWidth, kImageHeight, TexelFormat::R8, random),
                      Canvas(Storage::Buffer2D, kImageWidth, kImageHeight, TexelFormat::R8, random)};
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
        const std::size_t units = random.between(1, (large ? kImageWidth : 160) / unit);
        const std::size_t height = random.between(1, large ? kImageHeight : mostRows);
        const auto place = [&] {
          const Rect rect = placeRandomly(random, units, height, kImageWidth / unit, kImageHeight);
          return Rect{rect.x * unit, rect.y, units * unit, height};
        };
        const Rect to = place();
        const Rect from = place();
        FERRY_TRY(dst == src && intersect(to, from) ? Status::OK() : copyAndModel(*dst, to, *src, from, stream));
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
