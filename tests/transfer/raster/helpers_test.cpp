#include <numeric>

#include "support/test.hpp"

namespace ferry::test {
namespace {

using Ints = std::vector<int>;

Ints numbered(std::size_t count, int first = 0) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// Runs `make(destination)` into a packed tensor.
template <typename Make>
Ints tensorFrom(const Extents& shape, const Make& make) {
  const auto result = upload(Ints(std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{}), -1));
  REQUIRE_OK(make(tensorView(result, shape)).run(Stream::getDefault()));
  return download(result);
}

TEST_CASE("tensors are permuted, sliced, flipped, rotated, transposed, broadcast, tiled and joined") {
  const auto memory = upload(numbered(24));
  const TensorView<const int> cube = tensorView(memory, {2, 3, 4});
  const TensorView<const int> wide = tensorView(memory, {2, 3});
  using View = TensorView<int>;
  CHECK(tensorFrom({4, 2, 3}, [&](View dst) { return permute(dst, cube, {2, 0, -2}); }) ==
        Ints{0, 4, 8, 12, 16, 20, 1, 5, 9, 13, 17, 21, 2, 6, 10, 14, 18, 22, 3, 7, 11, 15, 19, 23});
  CHECK(tensorFrom({2, 3, 2}, [&](View dst) { return slice(dst, cube, {-1, 3, 2, -2}); }) ==
        Ints{3, 1, 7, 5, 11, 9, 15, 13, 19, 17, 23, 21});
  CHECK(tensorFrom({2, 3}, [&](View dst) { return flip(dst, wide, 0); }) == Ints{3, 4, 5, 0, 1, 2});
  CHECK(tensorFrom({3, 2}, [&](View dst) { return transpose(dst, wide); }) == Ints{0, 3, 1, 4, 2, 5});
  CHECK(tensorFrom({2, 3}, [&](View dst) { return rotate(dst, wide, Rotation::None); }) == numbered(6));
  CHECK(tensorFrom({3, 2}, [&](View dst) { return rotate(dst, wide, Rotation::Clockwise90); }) ==
        Ints{3, 0, 4, 1, 5, 2});
  CHECK(tensorFrom({2, 3}, [&](View dst) { return rotate(dst, wide, Rotation::Half); }) == Ints{5, 4, 3, 2, 1, 0});
  CHECK(tensorFrom({3, 2}, [&](View dst) { return rotate(dst, wide, Rotation::Counterclockwise90); }) ==
        Ints{2, 5, 1, 4, 0, 3});
  CHECK(tensorFrom({2, 2, 2}, [&](View dst) { return broadcast(dst, wide.sliced({1, 1, 1})); }) ==
        Ints{1, 1, 4, 4, 1, 1, 4, 4});
  CHECK(tensorFrom({4, 4}, [&](View dst) { return tile(dst, wide.sliced({1, 1, 2})); }) ==
        Ints{1, 2, 1, 2, 4, 5, 4, 5, 1, 2, 1, 2, 4, 5, 4, 5});
  CHECK(tensorFrom({2, 4}, [&](View dst) {
          return concatenate(dst, {wide.flipped(1), wide.sliced({1, 3, 0}), wide.sliced({1, 0, 1})}, -1);
        }) == Ints{2, 1, 0, 0, 5, 4, 3, 3});
  CHECK(tensorFrom({2, 4}, [&](View dst) { return copyTensor(dst.sliced({1, 1, 3}).flipped(0), wide).withFill(9); }) ==
        Ints{9, 3, 4, 5, 9, 0, 1, 2});
  CHECK(tensorFrom({}, [&](View dst) { return copyTensor(dst, tensorView(memory, {}, Placement{17})); }) == Ints{17});
}

TEST_CASE("a bad tensor view or shape is refused with the numbers") {
  const Stream stream = Stream::getDefault();
  const auto memory = upload(numbered(24), "numbers");
  const auto result = upload(numbered(24), "result");
  const TensorView<int> src = tensorView(memory, {2, 3, 4});
  const TensorView<int> dst = tensorView(result, {2, 3, 4});
  CHECK_REFUSED(permute(dst, src, {2, 0, 1}).run(stream), "permute", "{4, 2, 3}", "{2, 3, 4}");
  CHECK_REFUSED(permute(dst, src, {0, 1}).run(stream), "order has 2 axes");
  CHECK_REFUSED(permute(dst, src, {0, 2, -1}).run(stream), "axis 2 twice");
  CHECK_REFUSED(flip(dst, src, 3).run(stream), "no axis 3 among 3");
  CHECK_REFUSED(slice(dst, src, {1, 2, 2}).run(stream), "2 positions from 2", "axis 1");
  CHECK_REFUSED(slice(dst, src, {1, 0, 3, 0}).run(stream), "step is 0");
  CHECK_REFUSED(transpose(dst, src, {1, -2}).run(stream), "both axis 1");
  CHECK_REFUSED(broadcast(dst, tensorView(memory, {3})).run(stream), "{3} does not broadcast to {2, 3, 4}");
  CHECK_REFUSED(tile(dst, tensorView(memory, {2, 2, 2})).run(stream), "not a whole number");
  CHECK_REFUSED(concatenate(dst, {src, src}, 0).run(stream), "4 positions along axis 0");
  CHECK_REFUSED(concatenate(dst, {src.transposed()}, 0).run(stream), "input 0 is {2, 4, 3}");
  CHECK_REFUSED(copyTensor(dst, tensorView(memory, {5, 5}).flipped(0)).run(stream), "0 to 24", "'numbers' has 24");
  CHECK_REFUSED(copyTensor(dst, tensorView(memory, {SIZE_MAX / 2, 4, 4})).run(stream), "overflow");
  CHECK_REFUSED(copyTensor(dst, tensorView(memory, {1, 1, 1, 1, 1, 1, 1})).run(stream), "7 axes");
  CHECK_REFUSED(copyTensor(dst, TensorView<int>{}).run(stream), "never allocated");
  CHECK_REFUSED(flip(src, src, 0).run(stream), "overlaps");
  CHECK_REFUSED(copyTensor(tensorView(result, {4}).broadcast({2, 3, 4}), src).run(stream), "overlaps itself");
  CHECK(download(result) == numbered(24));
}

/// RGB pixels in rows whose pitch and start are no whole number of them.
class OddImage {
 public:
  using Pixel = std::array<std::uint8_t, 3>;

  OddImage(std::size_t width, std::size_t height, Random& random)
      : layout_{3 * width, height, 3 * width + 5},
        bytes_(random.bytes(1 + layout_.pitchBytes * height)),
        memory_(upload(bytes_)) {}

  Buffer2D rows() const { return pitched(memory_->createSubBuffer(1), layout_); }
  Pixel at(std::size_t x, std::size_t y) const {
    const std::uint8_t* const pixel = &bytes_[1 + y * layout_.pitchBytes + 3 * x];
    return {pixel[0], pixel[1], pixel[2]};
  }

  /// After the raster, pixel (x, y) must be `wanted(x, y)`, and the padding as it was.
  template <typename Wanted>
  void require(const Raster<Pixel>& raster, const Wanted& wanted) {
    REQUIRE_OK(raster.run(Stream::getDefault()));
    for (std::size_t y = 0; y < layout_.height; ++y) {
      for (std::size_t x = 0; x < layout_.widthBytes / 3; ++x) {
        std::ranges::copy(wanted(x, y), &bytes_[1 + y * layout_.pitchBytes + 3 * x]);
      }
    }
    REQUIRE_BYTES(download(memory_), bytes_);
  }

 private:
  Layout2D layout_;
  Bytes bytes_;
  UniqueBuffer<std::uint8_t> memory_;
};

TEST_CASE("images of any pitch are flipped, rotated, transposed, sliced, joined and tiled") {
  using Pixel = OddImage::Pixel;
  using Index = std::size_t;
  Random random(80);
  const OddImage src(131, 77, random);
  OddImage same(131, 77, random);
  OddImage turned(77, 131, random);
  same.require(flip<Pixel>(same.rows(), src.rows(), Direction::Horizontal),
               [&](Index x, Index y) { return src.at(130 - x, y); });
  same.require(flip<Pixel>(same.rows(), src.rows(), Direction::Vertical),
               [&](Index x, Index y) { return src.at(x, 76 - y); });
  same.require(rotate<Pixel>(same.rows(), src.rows(), Rotation::Half),
               [&](Index x, Index y) { return src.at(130 - x, 76 - y); });
  turned.require(transpose<Pixel>(turned.rows(), src.rows()), [&](Index x, Index y) { return src.at(y, x); });
  turned.require(rotate<Pixel>(turned.rows(), src.rows(), Rotation::Clockwise90),
                 [&](Index x, Index y) { return src.at(y, 76 - x); });
  turned.require(rotate<Pixel>(turned.rows(), src.rows(), Rotation::Counterclockwise90),
                 [&](Index x, Index y) { return src.at(130 - y, x); });

  OddImage part(20, 77, random);
  part.require(slice<Pixel>(part.rows(), turned.rows(), {3, 9, 20, 77}),
               [&](Index x, Index y) { return turned.at(x + 3, y + 9); });
  OddImage wide(151, 77, random);
  wide.require(concatenate<Pixel>(wide.rows(), {part.rows(), src.rows()}, Direction::Horizontal),
               [&](Index x, Index y) { return x < 20 ? part.at(x, y) : src.at(x - 20, y); });
  OddImage tall(131, 154, random);
  tall.require(concatenate<Pixel>(tall.rows(), {src.rows(), same.rows()}, Direction::Vertical),
               [&](Index x, Index y) { return y < 77 ? src.at(x, y) : same.at(x, y - 77); });
  const std::vector<RectCopy> copies{{{5, 6, 10, 70}, 0, 0}, {{0, 0, 9, 77}, 11, 0, 1}, {{131, 77, 0, 0}, 20, 77}};
  part.require(copyRectangles<Pixel>(part.rows(), {src.rows(), wide.rows()}, copies).withFill({1, 2, 3}),
               [&](Index x, Index y) {
                 if (x < 10 && y < 70) {
                   return src.at(x + 5, y + 6);
                 }
                 return x >= 11 ? wide.at(x - 11, y) : Pixel{1, 2, 3};
               });
}

TEST_CASE("a tensor view of a Buffer2D fills only its rows, and its plan takes Buffer2Ds of that shape") {
  const Stream stream = Stream::getDefault();
  const auto canvas = upload(Ints(12, 1));
  const auto source = upload(Ints{5, 6});
  const Buffer2D whole = pitched(canvas.borrow(), {16, 3});
  const auto column = tensorView<int>(whole.view<int>({0, 0, 2, 2})).sliced({1, 0, 1});
  const RasterPlan plan = take(copyTensor(column, tensorView(source, {2, 1})).withFill(9).plan());
  REQUIRE_OK(plan.run(stream));
  REQUIRE_OK(plan.run(whole.view<int>({2, 1, 2, 2}), {source}, stream));
  CHECK(download(canvas) == Ints{5, 9, 1, 1, 6, 9, 5, 9, 1, 1, 6, 9});

  const auto other = upload(Ints(12));
  const Buffer2D turned = pitched(other.borrow(), {12, 4});
  CHECK_REFUSED(take(transpose<int>(turned, whole).plan()).run(whole, {turned}, stream), "3 rows of 16",
                "4 rows of 12");
}

TEST_CASE("a bad image or rectangle is refused with the numbers") {
  const Stream stream = Stream::getDefault();
  const auto src = take(uniqueBuffer2D(40, 6, "source"));
  const auto dst = take(uniqueBuffer2D(40, 6, "result"));
  const auto linear = take(uniqueBuffer<int>(60, "linear"));
  const Surface surface = take(Surface::allocate(10, 6, TexelFormat::RGBA8, "surface"));
  CHECK_REFUSED(transpose<int>(dst, src).run(stream), "transpose", "6x10", "10x6");
  CHECK_REFUSED(flip<OddImage::Pixel>(dst, src, Direction::Vertical).run(stream), "40 bytes", "3-byte pixels");
  CHECK_REFUSED(flip<int>(dst, linear, Direction::Vertical).run(stream), "source 0", "no rows");
  CHECK_REFUSED(flip<int>(dst, surface, Direction::Vertical).run(stream), "source 0 is a Surface");
  CHECK_REFUSED(flip<int>(dst, dst, Direction::Vertical).run(stream), "overlaps");
  CHECK_REFUSED(concatenate<int>(dst, {src, src}, Direction::Horizontal).run(stream), "20x6", "10x6");
  const auto copying = [&](const RectCopy& copy) {
    return copyRectangles<int>(dst, {src}, {{{0, 0, 2, 2}}, copy}).run(stream);
  };
  CHECK_REFUSED(copying({{9, 0, 2, 2}, 4, 4}), "rectangle 1", "2x2 pixels at (9, 0)", "10x6 of the source");
  CHECK_REFUSED(copying({{0, 0, 2, 2}, SIZE_MAX, 4}), "rectangle 1", "destination");
  CHECK_REFUSED(copying({{0, 0, 2, 2}, 1, 1}), "rectangle 0 and rectangle 1 overlap");
  const RasterPlan plan = take(flip<int>(dst, src, Direction::Vertical).plan());
  CHECK_REFUSED(plan.run(dst, {pitched(linear.borrow(), {40, 6})}, stream), "6 rows of 40 bytes at pitch 40,");
}

/// Lays out `value(n, c, h, w)` from the definition of the layouts, with `spare` in the spare lanes.
template <typename Value>
Ints laidOut(const BatchShape& shape, const ChannelLayout& layout, int spare, const Value& value) {
  const std::size_t packs = (shape.c + layout.pack - 1) / layout.pack;
  Ints elements(shape.n * packs * layout.pack * shape.h * shape.w, spare);
  for (std::size_t index = 0; index < shape.n * shape.c * shape.h * shape.w; ++index) {
    const std::size_t w = index % shape.w;
    const std::size_t h = index / shape.w % shape.h;
    const std::size_t c = index / shape.w / shape.h % shape.c;
    const std::size_t n = index / shape.w / shape.h / shape.c;
    const std::size_t pack = layout.order == TensorLayout::NCHW
                                 ? ((n * packs + c / layout.pack) * shape.h + h) * shape.w + w
                                 : ((n * shape.h + h) * shape.w + w) * packs + c / layout.pack;
    elements[pack * layout.pack + c % layout.pack] = value(std::array{n, c, h, w});
  }
  return elements;
}

void requireJoined(const BatchShape& total, const ChannelLayout& layout, BatchAxis axis,
                   const std::vector<std::pair<std::size_t, ChannelLayout>>& parts) {
  using At = std::array<std::size_t, 4>;
  const auto valueAt = [](At at) { return static_cast<int>(((at[0] * 100 + at[1]) * 100 + at[2]) * 100 + at[3]); };
  const auto along = static_cast<std::size_t>(axis);
  std::vector<UniqueBuffer<int>> owners;
  std::vector<BatchView<const int>> inputs;
  std::size_t first = 0;
  for (const auto& [length, partLayout] : parts) {
    BatchShape shape = total;
    *std::array{&shape.n, &shape.c, &shape.h, &shape.w}[along] = length;
    owners.push_back(upload(laidOut(shape, partLayout, -5, [&](At at) {
      at[along] += first;
      return valueAt(at);
    })));
    inputs.emplace_back(batchView(owners.back(), shape, partLayout));
    first += length;
  }
  const auto result = upload(Ints(layout.elementsFor(total), -1));
  const BatchView<int> dst = batchView(result, total, layout);
  if (inputs.size() == 1) {
    REQUIRE_OK(changeLayout(dst, inputs[0]).run(Stream::getDefault()));
  } else {
    REQUIRE_OK(concatenate(dst, inputs, axis).withFill(-7).run(Stream::getDefault()));
  }
  REQUIRE(download(result) == laidOut(total, layout, inputs.size() == 1 ? 0 : -7, valueAt));
}

constexpr std::array kChannelLayouts{ChannelLayout::NCHW,
                                     ChannelLayout::NHWC,
                                     ChannelLayout::NC4HW4,
                                     ChannelLayout::NHWC8,
                                     ChannelLayout{TensorLayout::NCHW, 3},
                                     ChannelLayout{TensorLayout::NCHW, 8}};

TEST_CASE("3 channels of NC4HW4 join 5 of NCHW, into each layout") {
  for (const ChannelLayout& layout : kChannelLayouts) {
    requireJoined({2, 8, 3, 5}, layout, BatchAxis::C, {{3, ChannelLayout::NC4HW4}, {5, ChannelLayout::NCHW}});
  }
}

TEST_CASE("every layout changes into every other, and mixed layouts join along every axis") {
  Random random(81);
  for (const ChannelLayout& to : kChannelLayouts) {
    for (const ChannelLayout& from : kChannelLayouts) {
      for (const std::size_t channels : {1U, 3U, 5U, 17U, 64U}) {
        requireJoined({2, channels, 9, 31}, to, BatchAxis::C, {{channels, from}});
      }
      const std::size_t axis = random.between(0, 3);
      BatchShape total{2, random.between(1, 30), 3, 5};
      const std::size_t first = random.between(0, 40);
      *std::array{&total.n, &total.c, &total.h, &total.w}[axis] = first + 29;
      requireJoined(total, to, static_cast<BatchAxis>(axis),
                    {{first, kChannelLayouts[random.between(0, 5)]}, {29, from}});
    }
  }
}

TEST_CASE("a bad batch is refused with the numbers") {
  const Stream stream = Stream::getDefault();
  const auto src = take(uniqueBuffer<int>(30, "source"));
  const auto dst = take(uniqueBuffer<int>(40, "result"));
  const BatchView<int> packed = batchView(dst, {1, 3, 2, 5}, ChannelLayout::NC4HW4);
  CHECK_REFUSED(changeLayout(packed, batchView(src, {1, 3, 2, 5}, ChannelLayout::NHWC8)).run(stream), "input 0",
                "30 elements", "80");
  CHECK_REFUSED(changeLayout(packed, batchView(src, {1, 3, 5, 2}, ChannelLayout::NHWC)).run(stream), "1x3x5x2",
                "1x3x2x5");
  CHECK_REFUSED(changeLayout(packed, batchView(src, {1, 3, 2, 5}, {TensorLayout::NCHW, 0})).run(stream), "pack is 0");
  CHECK_REFUSED(concatenate(packed, {}, BatchAxis::H).run(stream), "H = 0");
}

TEST_CASE_TEMPLATE("a picture larger than the cache is turned, to aligned rows and not", Pixel, std::uint8_t,
                   std::uint16_t, std::uint32_t, std::uint64_t) {
  constexpr std::size_t kTall = 1101;
  constexpr std::size_t kWide = 8192 / sizeof(Pixel) + 3;
  const Bytes pixels = Random(sizeof(Pixel)).bytes(kWide * kTall * sizeof(Pixel));
  Bytes expected(pixels.size());
  for (std::size_t y = 0; y < kTall; ++y) {
    for (std::size_t x = 0; x < kWide; ++x) {
      std::copy_n(&pixels[(y * kWide + x) * sizeof(Pixel)], sizeof(Pixel),
                  &expected[(x * kTall + kTall - 1 - y) * sizeof(Pixel)]);
    }
  }
  const UniqueBuffer<std::uint8_t> src = upload(pixels);
  const UniqueBuffer2D rows = take(uniqueBuffer2D((kTall + 1) * sizeof(Pixel), kWide, "turned"));
  for (const std::size_t x : {0U, 1U}) {
    const Buffer2D dst = rows->view<Pixel>({x, 0, kTall, kWide});
    REQUIRE_OK(rotate<Pixel>(dst, pitched(src.borrow(), {kWide * sizeof(Pixel), kTall}), Rotation::Clockwise90)
                   .run(Stream::getDefault()));
    REQUIRE_BYTES(download(dst, pixels.size()), expected);
  }
}

}  // namespace
}  // namespace ferry::test
