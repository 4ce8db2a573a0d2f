#include <algorithm>
#include <cmath>
#include <limits>

#include "picture/resize/resizing.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

TensorSpec normalisedSpec(std::size_t width, std::size_t height, const ResizeOptions& options = {}) {
  return {.width = width,
          .height = height,
          .resize = options,
          .scale = 1 / 255.0F,
          .mean = {0.485F, 0.456F, 0.406F, 0.5F},
          .deviation = {0.229F, 0.224F, 0.225F, 2}};
}

template <typename T>
void requirePictureOfBatch(const std::vector<T>& batch, std::size_t index, const Picture& source, TensorSpec spec,
                           const ResizeOptions& options) {
  INFO("picture ", index, " of ", sizeof(T), "-byte elements, with filter ", static_cast<int>(options.filter));
  spec.resize = options;
  const std::size_t count = spec.elementsPerPicture();
  REQUIRE(firstResizeMismatch(pictureIn(std::span(batch).subspan(index * count, count)), source, spec) == "");
}

template <typename T>
void checkBatch(Random& random, std::span<const PixelFormat> formats, std::span<const Storage> storages,
                TensorChannels channels, ResizeFilter filter) {
  TensorSpec spec =
      normalisedSpec(random.between(1, 16), random.between(1, 16), {filter, Fit::Letterbox, {1, 0.5F, 0}});
  spec.layout = static_cast<TensorLayout>(random.between(0, 1));
  spec.channels = channels;
  spec.scale = sizeof(T) == 1 ? 0.3F : spec.scale;

  std::vector<Picture> pictures;
  std::deque<PlacedFrame> frames;
  std::vector<TensorInput> inputs;
  std::vector<ResizeOptions> options;
  for (const PixelFormat format : formats) {
    const FrameSpec frameSpec{format, random.between(2, 30), random.between(2, 30), randomTags(random)};
    const Frame frame = frames.emplace_back(frameSpec, storages, random).frame();
    REQUIRE_OK(memcpyBlocking(frame, upload(pictures.emplace_back(randomPicture(frameSpec, random)))));
    ResizeOptions& own = options.emplace_back(spec.resize);
    if (const std::size_t way = random.between(0, 2); way == 0) {
      inputs.emplace_back(frame);
    } else if (way == 1) {
      inputs.emplace_back(frame, own.crop.emplace(randomCrop(random, frameSpec)));
    } else {
      own = randomOptions(random, filter, frameSpec, spec.width, spec.height);
      own.padding = formats.front() == formats.back() ? spec.resize.padding : own.padding;
      inputs.emplace_back(frame, own);
    }
  }

  const auto tensor = take(uniqueBuffer<T>(spec.elementsPerPicture() * inputs.size() + 2, "tensor"));
  REQUIRE_OK(memsetBlocking(tensor, 0xEE));
  REQUIRE_OK(toTensor(tensor->createSubBuffer(1), inputs, spec, Stream::getDefault()));
  const std::vector<T> actual = download<T>(tensor->createSubBuffer(1), tensor->numElements() - 1);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    requirePictureOfBatch(actual, index, pictures[index], spec, options[index]);
  }
  REQUIRE_BYTES(download(tensor->createSubBuffer(0, 1), sizeof(T)), Bytes(sizeof(T), 0xEE));
  REQUIRE_BYTES(download(tensor->createSubBuffer(actual.size()), sizeof(T)), Bytes(sizeof(T), 0xEE));
}

TEST_CASE("frames of any size, format and storage become one batch, in every layout and type") {
  Random random(100);
  const std::vector<PixelFormat> all = outputFormats();
  const std::array bytesOnly{NV12, YUY2, BGR, GBRP, Gray8};
  const std::array withMosaics{BayerRGGB, P010, BayerGRBG12};
  for (std::size_t round = 0; round < 30; ++round) {
    const auto channels = static_cast<TensorChannels>(round % 5);
    const ResizeFilter filter = kFilters.at(round % kFilters.size());
    const std::array<std::span<const PixelFormat>, 4> lists{std::span(all).subspan(round, all.size() - 30), bytesOnly,
                                                            withMosaics, bytesOnly};
    checkBatch<std::uint8_t>(random, lists.at(round % 4), kStorages, channels, filter);
    checkBatch<Half>(random, lists.at((round + 1) % 4), kStorages, channels, filter);
    checkBatch<BFloat16>(random, lists.at((round + 2) % 4), kStorages, channels, filter);
    checkBatch<float>(random, lists.at((round + 3) % 4), kStorages, channels, filter);
  }
}

TEST_CASE("a batch may have more planes than a kernel has parameters") {
  Random random(101);
  checkBatch<float>(random, std::vector(70, I420), std::array{Storage::Buffer}, TensorChannels::RGB,
                    ResizeFilter::Bilinear);
  checkBatch<Half>(random, std::vector(60, RGB), std::array{Storage::Buffer}, TensorChannels::BGR,
                   ResizeFilter::Bicubic);
}

TEST_CASE("frames that are alike become a batch without any allocation") {
  Random random(103);
  std::vector<Picture> pictures;
  std::vector<UniqueFrame> frames(5);
  for (UniqueFrame& frame : frames) {
    frame = upload(pictures.emplace_back(randomPicture({NV12, 37, 21}, random)));
  }
  for (const ResizeFilter filter : {ResizeFilter::Bilinear, ResizeFilter::Bicubic}) {
    const TensorSpec spec = normalisedSpec(16, 16, {filter, Fit::Letterbox});
    const auto tensor = take(uniqueBuffer<float>(frames.size() * spec.elementsPerPicture(), "tensor"));
    REQUIRE_OK(MemoryPool::ofDevice().trim());
    REQUIRE_OK(toTensor(tensor, {frames.begin(), frames.end()}, spec, Stream::getDefault()));
    CHECK(take(MemoryPool::ofDevice().statistics()).cachedBytes == 0);
    for (std::size_t index = 0; index < frames.size(); ++index) {
      requirePictureOfBatch(download(tensor), index, pictures[index], spec, spec.resize);
    }
  }
}

TEST_CASE("the part of a box that lies outside its frame is padding") {
  const UniqueFrame frame =
      upload(pictureOf({Gray8, 4, 1}, [](auto, std::size_t x, auto) { return 10 * double(x + 1); }));
  const auto tensor = take(uniqueBuffer<std::uint8_t>(24, "tensor"));
  const TensorSpec spec{.width = 8, .height = 1, .channels = TensorChannels::Gray, .resize = {.padding = {1, 1, 1}}};
  REQUIRE_OK(toTensor(
      tensor, {{frame, Rect{std::size_t{0} - 5, 0, 8, 1}}, {frame, RectF{2, 0, 8, 1}}, {frame, RectF{0, 1, 8, 1}}},
      spec, Stream::getDefault()));
  REQUIRE_BYTES(download(tensor), Bytes{255, 255, 255, 255, 255, 10,  20,  30,  30,  40,  255, 255,
                                        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255});
}

TEST_CASE("boxes on the device are cut out like those from the host, in a recording too") {
  Random random(109);
  const Stream stream = Stream::getDefault();
  constexpr std::size_t kBoxes = 7;
  constexpr std::size_t kStride = 6;
  const auto numbers = take(uniqueBuffer<float>(kBoxes * kStride, "boxes"));
  const auto count = take(uniqueBuffer<std::int32_t>(1, "count"));
  for (const ResizeFilter filter : kFilters) {
    const Picture source = randomPicture({filter == ResizeFilter::Nearest ? BGR : NV12, 50, 30}, random);
    const UniqueFrame frame = upload(source);
    const TensorSpec spec = normalisedSpec(12, 10, {filter, static_cast<Fit>(random.between(0, 3)), {0, 1, 0}});
    const auto tensor = take(uniqueBuffer<float>(kBoxes * spec.elementsPerPicture(), "tensor"));
    const DeviceBoxes boxes{
        numbers.borrow(),    kBoxes, count.borrow(), kStride, static_cast<BoxNumbers>(static_cast<int>(filter) % 3),
        {{-3, 1}, {2, 0.5F}}};
    const Recording recording =
        take(Recording::record([&] { return boxesToTensor(tensor, frame, boxes, spec, stream); }));
    for (const std::int32_t found : {5, 1000, -1}) {
      std::vector<float> values(kBoxes * kStride, std::numeric_limits<float>::quiet_NaN());
      // Far outside, which gives what a box that does not count should.
      std::vector<RectF> crops(kBoxes, RectF{1000, 1000, 1, 1});
      // The first box stays NaN.
      for (std::size_t index = 1; index < kBoxes; ++index) {
        const RectF crop = randomCrop(random, source.spec);
        const auto [x, y, width, height] = boxes.mapping.boxInOutput(crop);
        const std::array<std::array<float, 4>, 3> forms{
            {{x, y, x + width, y + height}, {x, y, width, height}, {x + width / 2, y + height / 2, width, height}}};
        std::ranges::copy(forms.at(static_cast<std::size_t>(boxes.meaning)), &values[index * kStride]);
        crops[index] = std::cmp_less(index, found) ? crop : crops[index];
      }
      REQUIRE_OK(memcpyBlocking(numbers, values));
      REQUIRE_OK(memcpyBlocking(count, std::vector{found}));
      REQUIRE_OK(recording.replay(stream));
      const std::vector<float> actual = download(tensor);
      for (std::size_t index = 0; index < kBoxes; ++index) {
        ResizeOptions options = spec.resize;
        options.crop = crops[index];
        requirePictureOfBatch(actual, index, source, spec, options);
      }
    }
  }
}

/// As a network would give it: the picture's colours, normalised.
std::vector<float> tensorOf(const Picture& picture, const TensorSpec& spec) {
  std::vector<float> elements(spec.elementsPerPicture());
  const bool blueFirst = spec.channels == TensorChannels::BGR || spec.channels == TensorChannels::BGRA;
  picture.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
    const std::size_t channel = blueFirst && component < 3 ? 2 - component : component;
    const std::size_t index = spec.layout == TensorLayout::NCHW ? (channel * spec.height + y) * spec.width + x
                                                                : (y * spec.width + x) * spec.channelCount() + channel;
    elements[index] = (static_cast<float>(picture.level(component, x, y)) * spec.scale - spec.mean.at(channel)) /
                      spec.deviation.at(channel);
  });
  return elements;
}

TEST_CASE("a tensor goes back into a frame of any format and size") {
  Random random(110);
  for (std::size_t round = 0; const PixelFormat format : outputFormats()) {
    // A float frame would keep the overshoot, and narrow filters have their own test.
    const ResizeFilter filter = isFloat(format) ? ResizeFilter::Triangle : kFilters.at(3 + round % 3);
    TensorSpec spec = normalisedSpec(random.between(1, 20), random.between(1, 20), {filter});
    spec.layout = static_cast<TensorLayout>(random.between(0, 1));
    spec.channels = static_cast<TensorChannels>(round++ % 5);
    const Picture source = randomPicture(
        {std::array{RGB, RGB, RGBA, RGBA, Gray8}.at(std::size_t(spec.channels)), spec.width, spec.height}, random);
    PlacedFrame dst({format, random.between(1, 20), random.between(1, 20), randomTags(random)}, kStorages, random);
    REQUIRE_OK(fromTensor(dst.frame(), upload(tensorOf(source, spec)), spec, Stream::getDefault()));
    requireResized(download(dst.frame()), source, spec.resize);
    dst.requireGuardsIntact();
  }
}

TEST_CASE("a tensor of each type goes back, saturated, with a NaN as black") {
  const auto back = [](const auto& elements, float scale) {
    const UniqueFrame frame = take(uniqueFrame({RGB, 2, 1}, "frame"));
    REQUIRE_OK(fromTensor(frame, upload(elements), {.width = 2, .height = 1, .scale = scale}, Stream::getDefault()));
    return download(frame).bytes;
  };
  // Red is 0.5 and 2, green -1 and NaN, and blue 1 and 0.25.
  const Bytes expected{100, 0, 200, 255, 0, 50};
  REQUIRE_BYTES(back(std::vector{0.5F, 2.0F, -1.0F, std::numeric_limits<float>::quiet_NaN(), 1.0F, 0.25F}, 0.005F),
                expected);
  REQUIRE_BYTES(back(std::vector<Half>{{0x3800}, {0x4000}, {0xBC00}, {0x7E00}, {0x3C00}, {0x3400}}, 0.005F), expected);
  REQUIRE_BYTES(back(std::vector<BFloat16>{{0x3F00}, {0x4000}, {0xBF80}, {0x7FC0}, {0x3F80}, {0x3E80}}, 0.005F),
                expected);
  REQUIRE_BYTES(back(Bytes{50, 200, 0, 0, 100, 25}, 0.5F), expected);
}

TEST_CASE("the way back undoes a letterbox, and pads what a cover has cut off") {
  const Bytes square{9, 9, 9, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 9};
  const auto back = [&](std::size_t width, std::size_t height, Fit fit) {
    const UniqueFrame frame = take(uniqueFrame({Gray8, width, height}, "mask"));
    const TensorSpec spec{
        .width = 4, .height = 4, .channels = TensorChannels::Gray, .resize = {ResizeFilter::Nearest, fit}};
    REQUIRE_OK(fromTensor(frame, upload(square), spec, Stream::getDefault()));
    return download(frame).bytes;
  };
  REQUIRE_BYTES(back(4, 2, Fit::Letterbox), Bytes{1, 2, 3, 4, 5, 6, 7, 8});
  REQUIRE_BYTES(back(4, 2, Fit::Cover), Bytes{0, 2, 4, 0, 0, 9, 9, 0});
}

TEST_CASE("a bad batch is refused with its cause") {
  const Stream stream = Stream::getDefault();
  const UniqueFrame frame = take(uniqueFrame({NV12, 8, 4}, "camera"));
  const auto tensor = take(uniqueBuffer<float>(2 * 3 * 4 * 4, "batch"));
  const auto numbers = take(uniqueBuffer<float>(7, "detections"));
  std::vector<float> host(96);
  const TensorSpec spec{4, 4};
  CHECK_REFUSED(toTensor(tensor, {frame, frame, frame}, spec, stream), "toTensor", "'batch' has 96",
                "3 pictures of 4x4x3");
  CHECK_REFUSED(toTensor(tensor, {frame, {frame, Rect{7, 0, 0, 2}}}, spec, stream), "input 1", "0x2 at (7, 0)",
                "'camera'");
  CHECK_REFUSED(toTensor(tensor, {{frame, ResizeOptions{.place = Rect{0, 0, 5, 1}}}}, spec, stream), "input 0", "5x1");
  CHECK_REFUSED(toTensor(tensor, {Frame()}, spec, stream), "input 0", "never allocated");
  CHECK_REFUSED(toTensor(tensor, {take(Frame::wrap({GrayF32, 2, 2}, tensor))}, spec, stream), "overlap");
  CHECK_REFUSED(toTensor(host, {frame}, spec, stream), "not a Buffer");
  CHECK_REFUSED(toTensor(tensor, {frame}, {.width = 4, .height = 4, .deviation = {1, 0, 1}}, stream), "channel 1",
                "deviation 0");
  REQUIRE_OK(toTensor(tensor, {}, spec, stream));

  CHECK_REFUSED(boxesToTensor(tensor, frame, {numbers.borrow(), 2}, spec, stream), "boxesToTensor",
                "'detections' has 7", "needs 8");
  CHECK_REFUSED(boxesToTensor(tensor, frame, {.numbers = numbers.borrow(), .capacity = 1, .stride = 3}, spec, stream),
                "stride is 3");
  CHECK_REFUSED(boxesToTensor(tensor, frame, {tensor.borrow(), 1}, spec, stream), "overlap");
  CHECK_REFUSED(boxesToTensor(tensor, frame, {.capacity = 1}, spec, stream), "never allocated");
  CHECK_REFUSED(fromTensor(frame, numbers, spec, stream), "fromTensor", "'detections' has 7");
  CHECK_REFUSED(fromTensor(frame, tensor, {.width = 4, .height = 4, .scale = 0}, stream), "scale 0");
  CHECK_REFUSED(fromTensor(frame, tensor, {}, stream), "0x0, is empty");
}

}  // namespace
}  // namespace ferry::test
