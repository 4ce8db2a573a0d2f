#include <algorithm>
#include <cmath>
#include <limits>

#include "support/frames.hpp"
#include "support/half.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;
using Weights = std::vector<std::pair<std::size_t, double>>;

/// The source pixels that make one output pixel along an axis.
Weights weightsOf(std::size_t index, std::size_t from, std::size_t to, ResizeFilter filter) {
  const double ratio = static_cast<double>(from) / static_cast<double>(to);
  const double start = static_cast<double>(index) * ratio;
  const double centre = std::clamp(start + ratio / 2 - 0.5, 0.0, static_cast<double>(from - 1));
  Weights weights;
  for (std::size_t pixel = 0; pixel < from; ++pixel) {
    const auto at = static_cast<double>(pixel);
    const double weight = filter == ResizeFilter::Area ? (std::min(start + ratio, at + 1) - std::max(start, at)) / ratio
                                                       : 1 - std::abs(at - centre);
    if (weight > 0) {
      weights.emplace_back(pixel, weight);
    }
  }
  return weights;
}

/// `prepare` is applied to each source colour, and to the padding, before they are weighed.
template <typename Prepare>
std::vector<Pixel> resampled(const Picture& source, Rect crop, std::size_t width, std::size_t height,
                             const ResizeOptions& options, const Prepare& prepare) {
  const Rect placed = placePicture(crop.width, crop.height, width, height, options.fit);
  const auto [red, green, blue, alpha] = options.padding;
  std::vector<Pixel> colours(width * height, prepare(Pixel{red, green, blue, alpha}, true));
  for (std::size_t index = 0; index < placed.width * placed.height; ++index) {
    const std::size_t x = index % placed.width;
    const std::size_t y = index / placed.width;
    Pixel& sum = colours[(placed.y + y) * width + placed.x + x] = {};
    for (const auto& [row, down] : weightsOf(y, crop.height, placed.height, options.filter)) {
      for (const auto& [column, across] : weightsOf(x, crop.width, placed.width, options.filter)) {
        const Pixel colour = prepare(source.colourAt(crop.x + column, crop.y + row), false);
        std::ranges::transform(sum, colour, sum.begin(),
                               [weight = across * down](double a, double b) { return a + b * weight; });
      }
    }
  }
  return colours;
}

Pixel clamped(Pixel colour) {
  std::ranges::transform(colour, colour.begin(), [](double value) { return std::clamp(value, 0.0, 1.0); });
  return colour;
}

ResizeOptions randomOptions(Random& random) {
  return {
      static_cast<ResizeFilter>(random.between(0, 1)), static_cast<Fit>(random.between(0, 1)), {0.5F, 0.25F, 1, 0.75F}};
}

double valueOf(std::uint8_t element) { return element; }
double valueOf(Half element) { return halfValue(element.bits); }
double valueOf(float element) { return element; }

template <typename T>
void requireTensor(std::span<const T> actual, const Picture& source, Rect crop, const TensorSpec& spec) {
  INFO(describe(source.spec.format).name, " into ", sizeof(T), "-byte elements");
  const auto inTensorOrder = [&](Pixel colour, bool isPadding) {
    if (spec.channels == TensorChannels::Gray) {
      colour[0] = lumaOf(colour, isPadding ? ColourMatrix::BT709 : source.spec.colour.matrix);
    } else if (spec.channels == TensorChannels::BGR || spec.channels == TensorChannels::BGRA) {
      std::swap(colour[0], colour[2]);
    }
    return clamped(colour);
  };
  const std::vector<Pixel> colours = resampled(source, crop, spec.width, spec.height, spec.resize, inTensorOrder);
  // A Bayer frame is demosaiced to 8 bits first.
  const double levels = isBayer(source.spec.format) ? 0.501 : 0.001;
  for (std::size_t index = 0; index < actual.size(); ++index) {
    const bool planar = spec.layout == TensorLayout::NCHW;
    const std::size_t channel = planar ? index / colours.size() : index % spec.channelCount();
    const double value = 255 * colours[planar ? index % colours.size() : index / spec.channelCount()][channel];
    const double gain = spec.scale / spec.deviation[channel];
    double expected = value * gain - double{spec.mean[channel] / spec.deviation[channel]};
    expected = sizeof(T) == 1 ? std::clamp(expected, 0.0, 255.0) : expected;
    const double rounding = std::array{0.5, std::abs(expected) / 2048, 0.0}[sizeof(T) / 2];
    const bool close = std::abs(valueOf(actual[index]) - expected) <= levels * gain + rounding;
    if (!close) {
      FAIL("element ", index, " is ", valueOf(actual[index]), ", not ", expected);
    }
  }
}

template <typename T>
void checkBatch(Random& random, std::span<const PixelFormat> formats, std::span<const Storage> storages,
                TensorChannels channels) {
  TensorSpec spec{random.between(1, 24), random.between(1, 24), static_cast<TensorLayout>(random.between(0, 1)),
                  channels, randomOptions(random)};
  spec.scale = sizeof(T) == 1 ? 0.3F : 1 / 255.0F;
  spec.mean = {0.485F, 0.456F, 0.406F, 0.5F};
  spec.deviation = {0.229F, 0.224F, 0.225F, 2};

  std::vector<Picture> pictures;
  std::deque<PlacedFrame> frames;
  std::vector<TensorInput> inputs;
  std::vector<Rect> crops;
  for (const PixelFormat format : formats) {
    const FrameSpec frameSpec{
        format, random.between(2, 40), random.between(2, 40), {static_cast<ColourMatrix>(random.between(0, 2))}};
    const Frame frame = frames.emplace_back(frameSpec, storages, random).frame();
    REQUIRE_OK(memcpyBlocking(frame, upload(pictures.emplace_back(randomPicture(frameSpec, random)))));
    const Rect part = placeRandomly(random, frame.width() / 2, frame.height() - 1, frame.width(), frame.height());
    inputs.emplace_back(frame, random.between(0, 1) == 0 ? std::optional(part) : std::nullopt);
    crops.push_back(inputs.back().crop.value_or(Rect{0, 0, frame.width(), frame.height()}));
  }

  const std::size_t count = spec.elementsPerPicture();
  const auto tensor = take(uniqueBuffer<T>(count * inputs.size() + 2, "tensor"));
  REQUIRE_OK(memsetBlocking(tensor, 0xEE));
  REQUIRE_OK(toTensor(tensor->createSubBuffer(1), inputs, spec, Stream::getDefault()));
  const std::vector<T> actual = download(tensor);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    requireTensor(std::span(actual).subspan(1 + index * count, count), pictures[index], crops[index], spec);
  }
  REQUIRE_BYTES(download(tensor->createSubBuffer(0, 1), sizeof(T)), Bytes(sizeof(T), 0xEE));
  REQUIRE_BYTES(download(tensor->createSubBuffer(actual.size() - 1), sizeof(T)), Bytes(sizeof(T), 0xEE));
}

TEST_CASE("frames of any size, format and storage become one batch, in every layout and type") {
  Random random(100);
  std::vector<PixelFormat> all = outputFormats();
  all.insert(all.end(), {BayerRGGB, BayerGBRG, BayerGRBG12});
  const std::array bytesOnly{NV12, YUY2, BGR, GBRP, Gray8};
  for (int round = 0; round < 20; ++round) {
    const auto channels = static_cast<TensorChannels>(round % 5);
    const std::span<const PixelFormat> formats = round % 2 == 0 ? std::span<const PixelFormat>(all) : bytesOnly;
    checkBatch<std::uint8_t>(random, formats, kStorages, channels);
    checkBatch<Half>(random, formats, kStorages, channels);
    checkBatch<float>(random, formats, kStorages, channels);
  }
}

TEST_CASE("a batch may have more planes than a kernel has parameters") {
  Random random(101);
  checkBatch<float>(random, std::vector(70, I420), std::array{Storage::Buffer}, TensorChannels::RGB);
}

TEST_CASE("frames that are alike become a batch without any allocation") {
  Random random(103);
  const TensorSpec spec{.width = 16, .height = 16, .resize = {.fit = Fit::Letterbox}};
  std::vector<Picture> pictures;
  std::vector<UniqueFrame> frames(5);
  for (UniqueFrame& frame : frames) {
    frame = upload(pictures.emplace_back(randomPicture({NV12, 37, 21}, random)));
  }
  const auto tensor = take(uniqueBuffer<float>(frames.size() * spec.elementsPerPicture(), "tensor"));
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  REQUIRE_OK(toTensor(tensor, {frames.begin(), frames.end()}, spec, Stream::getDefault()));
  CHECK(take(MemoryPool::ofDevice().statistics()).cachedBytes == 0);
  const std::vector<float> actual = download(tensor);
  for (std::size_t index = 0; index < frames.size(); ++index) {
    requireTensor(std::span(actual).subspan(index * spec.elementsPerPicture(), spec.elementsPerPicture()),
                  pictures[index], {0, 0, 37, 21}, spec);
  }
}

TEST_CASE("bilinear resizing takes pixels as squares, not as points at the corners") {
  // Worked out from the formula of align_corners=False.
  const Bytes row{0, 100, 200, 40};
  const auto resized = [&](std::size_t width) {
    const auto tensor = take(uniqueBuffer<std::uint8_t>(width, "tensor"));
    REQUIRE_OK(toTensor(tensor, {take(ConstFrame::wrap({Gray8, 4, 1}, row))},
                        {.width = width, .height = 1, .channels = TensorChannels::Gray}, Stream::getDefault()));
    return download(tensor);
  };
  REQUIRE_BYTES(resized(8), Bytes{0, 25, 75, 125, 175, 160, 80, 40});
  REQUIRE_BYTES(resized(3), Bytes{17, 150, 67});
}

TEST_CASE("floats to floats are never clamped, and floats to levels are") {
  using Limits = std::numeric_limits<float>;
  const Stream stream = Stream::getDefault();
  const auto resized = [&](const std::vector<float>& row, std::size_t width, ResizeFilter filter) {
    std::vector<float> result(width);
    REQUIRE_OK(resize(take(Frame::wrap({GrayF32, width, 1}, result)),
                      take(ConstFrame::wrap({GrayF32, row.size(), 1}, row)), stream, {filter}));
    REQUIRE_OK(stream.synchronize());
    return result;
  };
  const std::vector<float> depths{100, -5, 0.123456789F, Limits::infinity(), Limits::max(), 7};
  for (const ResizeFilter filter : {ResizeFilter::Bilinear, ResizeFilter::Area}) {
    CHECK(resized(depths, depths.size(), filter) == depths);
    CHECK(resized({100, 300, -5, -7}, 2, filter) == std::vector<float>{200, -6});
  }

  const float far = Limits::infinity();
  CHECK(resized({1, far, 3}, 6, ResizeFilter::Bilinear) == std::vector<float>{1, far, far, far, far, 3});

  const std::vector<float> beyond{2, -1};
  const ConstFrame src = take(ConstFrame::wrap({GrayF32, 2, 1}, beyond));
  const auto floats = take(uniqueBuffer<float>(6, "floats"));
  REQUIRE_OK(toTensor(floats, {src}, {2, 1}, stream));
  CHECK(download(floats) == std::vector<float>{510, -255, 510, -255, 510, -255});
  const auto level = take(uniqueBuffer<std::uint8_t>(1, "level"));
  REQUIRE_OK(
      toTensor(level, {src}, {.width = 1, .height = 1, .channels = TensorChannels::Gray, .scale = 0.8F}, stream));
  REQUIRE_BYTES(download(level), Bytes{102});
}

TEST_CASE("a letterbox keeps the aspect ratio, in the middle") {
  const auto place = [](std::size_t width, std::size_t height, Fit fit = Fit::Letterbox) {
    const Rect rect = placePicture(width, height, 640, 640, fit);
    return std::array{rect.x, rect.y, rect.width, rect.height};
  };
  using Place = std::array<std::size_t, 4>;
  CHECK(place(1920, 1080) == Place{0, 140, 640, 360});
  CHECK(place(100, 300) == Place{213, 0, 213, 640});
  CHECK(place(5000, 1) == Place{0, 319, 640, 1});
  CHECK(place(1920, 1080, Fit::Stretch) == Place{0, 0, 640, 640});
}

TEST_CASE("a frame is resized into any format and storage") {
  Random random(102);
  for (const PixelFormat to : outputFormats()) {
    for (const std::span<const Storage> storages :
         {std::span<const Storage>(kStorages), std::span(kStorages).subspan(3, 1)}) {
      INFO(describe(to).name);
      // Sources that stay in the destination's gamut, so that it does not matter where clamping happens.
      const Picture source =
          randomPicture({random.between(0, 1) == 0 ? to : BGRA, random.between(1, 30), random.between(1, 30)}, random);
      const ResizeOptions options = randomOptions(random);
      PlacedFrame dst({to, random.between(1, 30), random.between(1, 30)}, storages, random);
      REQUIRE_OK(resize(dst.frame(), upload(source), Stream::getDefault(), options));
      const Rect whole{0, 0, source.spec.width, source.spec.height};
      const auto asItIs = [](const Pixel& colour, bool /*isPadding*/) { return colour; };
      // The tolerance is for rounding to 16 bits, and then to the destination's.
      requireColours(download(dst.frame()),
                     resampled(source, whole, dst.frame().width(), dst.frame().height(), options, asItIs),
                     0.51 + 0.54 * std::ldexp(1, std::min(describe(to).bits, 16) - 16), ColourMatrix::BT709);
      dst.requireGuardsIntact();
    }
  }
}

TEST_CASE("straight alpha weighs the colour, and independent alpha does not") {
  const Bytes whiteAndNothing{255, 255, 255, 255, 0, 0, 0, 0};
  const auto merged = [&](AlphaMode from, AlphaMode to) {
    const UniqueFrame dst = take(uniqueFrame({RGBA, 1, 1, {.alpha = to}}, "merged"));
    REQUIRE_OK(
        resize(dst, take(ConstFrame::wrap({RGBA, 2, 1, {.alpha = from}}, whiteAndNothing)), Stream::getDefault()));
    return download(dst).bytes;
  };
  using enum AlphaMode;
  REQUIRE_BYTES(merged(Independent, Independent), Bytes{128, 128, 128, 128});
  REQUIRE_BYTES(merged(Straight, Straight), Bytes{255, 255, 255, 128});
  REQUIRE_BYTES(merged(Straight, Premultiplied), Bytes{128, 128, 128, 128});
  REQUIRE_BYTES(merged(Premultiplied, Straight), Bytes{255, 255, 255, 128});
}

TEST_CASE("a bad batch is refused with its cause") {
  const Stream stream = Stream::getDefault();
  const UniqueFrame frame = take(uniqueFrame({NV12, 8, 4}, "camera"));
  const auto tensor = take(uniqueBuffer<float>(2 * 3 * 4 * 4, "batch"));
  std::vector<float> host(96);
  const TensorSpec spec{4, 4};
  CHECK_REFUSED(toTensor(tensor, {frame, frame, frame}, spec, stream), "toTensor", "'batch' has 96",
                "3 pictures of 4x4x3");
  CHECK_REFUSED(toTensor(tensor, {frame, {frame, Rect{7, 0, 2, 2}}}, spec, stream), "input 1", "2x2 at (7, 0)",
                "'camera'");
  CHECK_REFUSED(toTensor(tensor, {Frame()}, spec, stream), "input 0", "never allocated");
  CHECK_REFUSED(toTensor(tensor, {take(Frame::wrap({GrayF32, 2, 2}, tensor))}, spec, stream), "overlap");
  CHECK_REFUSED(toTensor(host, {frame}, spec, stream), "not a Buffer");
  CHECK_REFUSED(toTensor(tensor, {frame}, {.width = 4, .height = 4, .deviation = {1, 0, 1}}, stream), "channel 1",
                "deviation 0");
  CHECK_REFUSED(resize(frame->crop({0, 0, 2, 2}), frame->crop({4, 0, 0, 0}), stream), "resize", "empty");
  REQUIRE_OK(toTensor(tensor, {}, spec, stream));
}

}  // namespace
}  // namespace ferry::test
