#include "model/modelled_program.hpp"

#include <algorithm>
#include <optional>

#include "model/pixel_moves.hpp"
#include "support/canvas.hpp"

namespace ferry::test {
namespace {

constexpr std::size_t kModelImages = 8;
constexpr std::size_t kOwnStreams = 2;
constexpr std::size_t kModelStreams = kOwnStreams + 2;

struct ModelImage {
  std::unique_ptr<Canvas> canvas;
  Storage storage = Storage::Buffer;
  std::size_t width = 0;
  std::size_t height = 0;
  /// The stream whose work so far includes all on this image.
  std::optional<std::size_t> lastStream{};

  bool holds(Rect rect) const { return rect.x + rect.width <= width && rect.y + rect.height <= height; }
  bool isBuffer() const { return storage == Storage::Buffer || storage == Storage::Buffer2D; }
};

class ModelledProgram {
 public:
  ModelledProgram(std::uint64_t seed, Stream shared) : random_(seed), shared_(shared) {
    std::ranges::generate(own_, [] { return take(UniqueStream::create()); });
    std::ranges::for_each(images_, [&](ModelImage& image) { replace(image); });
  }
  ModelledProgram(const ModelledProgram&) = delete;
  ModelledProgram& operator=(const ModelledProgram&) = delete;
  /// Also after a failed check, no work may outlive the host's images.
  ~ModelledProgram() { static_cast<void>(Device{}.synchronize()); }

  void step() {
    ModelImage& image = anyImage();
    const std::size_t stream = random_.between(0, kModelStreams - 1);
    const std::size_t choice = random_.between(0, 199);
    if (choice < 90) {
      copy(image, anyImage(), stream);
    } else if (choice < 120) {
      fill(image, stream);
    } else if (choice < 145) {
      turn(image, anyImage(), stream);
    } else if (choice < 160) {
      movePixels(image, anyImage(), stream);
    } else if (choice < 184) {
      compare(image);
    } else if (choice < 192) {
      replace(image);
    } else if (choice < 196) {
      misuseHandles(image, stream);
    } else if (choice < 199) {
      replaceStream(stream % kOwnStreams);
    } else {
      expect(true, MemoryPool::ofDevice().trim());
    }
  }

  ModelTally finish() {
    std::ranges::for_each(images_, [&](ModelImage& image) { compare(image); });
    return tally_;
  }

 private:
  ModelImage& anyImage() { return images_[random_.between(0, kModelImages - 1)]; }
  bool oneIn(std::size_t count) { return random_.between(1, count) == 1; }

  Stream streamAt(std::size_t index) const {
    if (index < kOwnStreams) {
      return own_[index];
    }
    return index == kOwnStreams ? shared_ : Stream::getDefault();
  }

  /// Now and then it hangs over an edge.
  Rect placeIn(const ModelImage& image, std::size_t width, std::size_t height) {
    if (oneIn(16) || !image.holds({0, 0, width, height})) {
      return {random_.between(0, image.width), random_.between(0, image.height), width, height};
    }
    return placeRandomly(random_, width, height, image.width, image.height);
  }

  std::size_t sideUpTo(std::size_t a, std::size_t b) { return random_.between(1, std::min(a, b)); }

  bool expect(bool valid, const Status& outcome) {
    if (valid) {
      REQUIRE_OK(outcome);
    } else {
      CHECK_REFUSED(outcome);
    }
    ++(valid ? tally_.valid : tally_.refused);
    return valid;
  }

  /// Puts the stream after the image's earlier work, in any of the ways there are.
  void bringTo(ModelImage& image, std::size_t stream) {
    const std::size_t last = std::exchange(image.lastStream, stream).value_or(stream);
    if (last == stream) {
      return;
    }
    if (oneIn(8)) {
      REQUIRE_OK(oneIn(2) ? streamAt(last).synchronize() : take(streamAt(last).recordEvent()).synchronize());
    } else if (oneIn(2)) {
      REQUIRE_OK(streamAt(stream).synchronizeOnStream(streamAt(last)));
    } else {
      REQUIRE_OK(streamAt(stream).waitOnEvent(take(streamAt(last).recordEvent())));
    }
  }

  /// Directly or, where it can be, through a recording that is dropped at once.
  Status submit(bool recordable, Stream stream, const std::function<Status()>& work) {
    if (!recordable || !oneIn(6)) {
      return work();
    }
    FERRY_TRY_ASSIGN(const Recording recording, Recording::record(work));
    return recording.replay(stream);
  }

  void copy(ModelImage& dst, ModelImage& src, std::size_t index) {
    const Rect to = placeIn(dst, sideUpTo(dst.width, src.width), sideUpTo(dst.height, src.height));
    const Rect from = placeIn(src, to.width + (oneIn(32) ? 1 : 0), to.height);
    const bool valid =
        dst.holds(to) && src.holds(from) && to.width == from.width && (&dst != &src || !intersect(to, from));
    bringTo(dst, index);
    bringTo(src, index);
    const Stream stream = streamAt(index);
    const Destination target = dst.canvas->view(to);
    const LastingSource source = src.canvas->source(from);
    const bool recordable = dst.storage != Storage::Pageable && src.storage != Storage::Pageable;
    if (expect(valid, oneIn(16) ? memcpyBlocking(target, source, stream)
                                : submit(recordable, stream, [&] { return memcpyAsync(target, source, stream); }))) {
      dst.canvas->modelCopy(to, *src.canvas, from);
    }
  }

  void fill(ModelImage& image, std::size_t index) {
    const Rect rect = placeIn(image, random_.between(1, image.width), random_.between(1, image.height));
    const Bytes texel = random_.bytes(4);
    bringTo(image, index);
    const auto work = [&] {
      return detail::fillAsync(image.canvas->view(rect), std::as_bytes(std::span(texel)), streamAt(index));
    };
    if (expect(image.holds(rect), submit(image.storage != Storage::Pageable, streamAt(index), work))) {
      image.canvas->modelFill(rect, texel);
    }
  }

  /// A transposition, which is a raster.
  void turn(ModelImage& dst, ModelImage& src, std::size_t index) {
    if (&dst == &src || !dst.isBuffer() || !src.isBuffer()) {
      copy(dst, src, index);
      return;
    }
    const Rect to = placeIn(dst, sideUpTo(dst.width, src.height), sideUpTo(dst.height, src.width));
    const Rect from = placeIn(src, to.height, to.width);
    bringTo(dst, index);
    bringTo(src, index);
    const auto job = transpose<std::uint32_t>(dst.canvas->view(to), src.canvas->source(from));
    const auto runPlanned = [&] {
      FERRY_TRY_ASSIGN(const RasterPlan plan, job.plan());
      return plan.run(streamAt(index));
    };
    if (expect(dst.holds(to) && src.holds(from),
               oneIn(4) ? runPlanned() : submit(true, streamAt(index), [&] { return job.run(streamAt(index)); }))) {
      for (std::size_t texel = 0; texel < to.width * to.height; ++texel) {
        const std::size_t x = texel % to.width;
        const std::size_t y = texel / to.width;
        dst.canvas->modelCopy({to.x + x, to.y + y, 1, 1}, *src.canvas, {from.x + y, from.y + x, 1, 1});
      }
    }
  }

  /// An operation on frames.
  void movePixels(ModelImage& dst, ModelImage& src, std::size_t index) {
    if (&dst == &src) {
      fill(dst, index);
      return;
    }
    const std::size_t longest = std::min({dst.width, dst.height, src.width, src.height});
    const PixelMove move = randomPixelMove(random_, longest);
    const Rect to = placeIn(dst, move.to.width, move.to.height);
    const Rect from = placeIn(src, move.from.width, move.from.height);
    bringTo(dst, index);
    bringTo(src, index);
    const auto work = [&] {
      FERRY_TRY_ASSIGN(const Frame target, Frame::wrap(move.to, dst.canvas->view(to)));
      FERRY_TRY_ASSIGN(const ConstFrame source, ConstFrame::wrap(move.from, src.canvas->source(from)));
      return move.run(target, source, streamAt(index));
    };
    const bool recordable = dst.storage != Storage::Pageable && src.storage != Storage::Pageable;
    if (expect(dst.holds(to) && src.holds(from), submit(recordable, streamAt(index), work))) {
      for (std::size_t texel = 0; texel < to.width * to.height; ++texel) {
        const Place place{texel % to.width, texel / to.width};
        const Place origin = move.originOf(place);
        dst.canvas->modelCopy({to.x + place.x, to.y + place.y, 1, 1}, *src.canvas,
                              {from.x + origin.x, from.y + origin.y, 1, 1});
      }
    }
  }

  void compare(ModelImage& image) {
    const Stream last = streamAt(image.lastStream.value_or(0));
    REQUIRE_BYTES(oneIn(32) ? image.canvas->actual() : image.canvas->actual(last), image.canvas->expected());
    image.lastStream.reset();
    ++tally_.comparisons;
  }

  /// Ferry's memory is released with its work still queued.
  void replace(ModelImage& image) {
    if (image.lastStream && image.storage == Storage::Pageable) {
      REQUIRE_OK(streamAt(*image.lastStream).synchronize());
    }
    const std::size_t longest = oneIn(16) ? 300 : 40;
    image = {nullptr, kStorages[random_.between(0, kStorages.size() - 1)], random_.between(1, longest),
             random_.between(1, longest)};
    image.canvas =
        std::make_unique<Canvas>(image.storage, image.width, image.height, TexelFormat::RGBA8, random_, own_[0]);
    ++tally_.valid;
  }

  /// The new stream follows the old, which is destroyed with its work still queued.
  void replaceStream(std::size_t index) {
    UniqueStream next = take(UniqueStream::create());
    expect(true, next->synchronizeOnStream(own_[index]));
    own_[index] = std::move(next);
  }

  void misuseHandles(ModelImage& image, std::size_t index) {
    const Buffer<std::uint8_t> buffer = take(Buffer<std::uint8_t>::allocate(random_.between(1, 6400), "brief"));
    const Stream stream = take(Stream::create());
    expect(true, memsetAsync(buffer, 0xEE, oneIn(2) ? stream : streamAt(index)));
    expect(true, buffer.release());
    expect(true, stream.destroy());
    expect(false, oneIn(2) ? buffer.release() : memsetToZeroAsync(buffer, streamAt(index)));
    expect(false, oneIn(2) ? stream.destroy() : memsetToZeroAsync(image.canvas->whole(), stream));
  }

  Random random_;
  Stream shared_;
  std::array<UniqueStream, kOwnStreams> own_;
  std::array<ModelImage, kModelImages> images_;
  ModelTally tally_;
};

}  // namespace

ModelTally runModelledProgram(std::uint64_t seed, Stream shared, std::size_t operations) {
  ModelledProgram program(seed, shared);
  for (std::size_t operation = 0; operation < operations; ++operation) {
    CAPTURE(operation);
    program.step();
  }
  return program.finish();
}

}  // namespace ferry::test
