#include <cmath>
#include <limits>

#include "picture/results.hpp"
#include "reference/warped.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

constexpr std::array kWarpFilters{WarpFilter::Nearest, WarpFilter::Bilinear, WarpFilter::Bicubic};
constexpr std::array kBorders{Border::Colour, Border::Clamp, Border::Mirror, Border::WrapX, Border::Leave};

/// From the output to the source, so that some of the output lies outside.
std::array<double, 9> randomMatrix(Random& random, const FrameSpec& dst, const FrameSpec& src, bool perspective) {
  const auto any = [&](float low, float high) { return double{random.uniform(low, high)}; };
  const double angle = any(-3.2F, 3.2F);
  const double scale = any(0.5F, 1.3F) * double(src.width + src.height) / double(dst.width + dst.height);
  const auto [cosine, sine] = std::array{scale * std::cos(angle), scale * std::sin(angle)};
  const auto [x, y] = std::array{double(dst.width) / 2, double(dst.height) / 2};
  const double lean = perspective ? 0.3 / (x + y) : 0;
  return {cosine,
          -sine,
          double(src.width) * any(0.4F, 0.6F) - cosine * x + sine * y,
          sine,
          cosine,
          double(src.height) * any(0.4F, 0.6F) - sine * x - cosine * y,
          lean * any(-1, 1),
          lean * any(-1, 1),
          1};
}

AffineMatrix affineOf(const std::array<double, 9>& rows) {
  return {{rows[0], rows[1], rows[2], rows[3], rows[4], rows[5]}, MatrixDirection::OutputToSource};
}

/// By a random matrix, over a random destination.
Picture checkedWarp(Random& random, const Picture& source, const FrameSpec& spec, const WarpOptions& options,
                    std::span<const Storage> storages) {
  const bool perspective = random.between(0, 1) == 0;
  const std::array<double, 9> rows = randomMatrix(random, spec, source.spec, perspective);
  const Picture before = randomPicture(spec, random);
  // Its own numbers, since devices differ in the storages that they have.
  Random places(random.next());
  const PlacedFrame src(source.spec, storages, places);
  PlacedFrame dst(spec, storages, places);
  const UniqueFrame alignedSrc = upload(source);
  const UniqueFrame alignedDst = upload(before);
  REQUIRE_OK(memcpyBlocking(src.frame(), alignedSrc));
  REQUIRE_OK(memcpyBlocking(dst.frame(), alignedDst));
  for (const auto& [to, from] :
       {std::pair(dst.frame(), src.frame()), std::pair(alignedDst.borrow(), alignedSrc.borrow())}) {
    REQUIRE_OK(perspective
                   ? warpPerspective(to, from, {rows, MatrixDirection::OutputToSource}, Stream::getDefault(), options)
                   : warpAffine(to, from, affineOf(rows), Stream::getDefault(), options));
  }
  Picture actual = download(dst.frame());
  INFO("from ", source.spec.width, "x", source.spec.height, " ", describe(source.spec.format).name, " with filter ",
       static_cast<int>(options.filter), " and border ", static_cast<int>(options.border));
  REQUIRE(firstWarpMismatch(actual, {source, positionsOf(rows), options, &before}) == "");
  REQUIRE_BYTES(download(alignedDst).bytes, actual.bytes);
  dst.requireGuardsIntact();
  return actual;
}

TEST_CASE("every format is warped from and into, in any storage") {
  Random random(192);
  ResultHash hash;
  for (const WarpFilter filter : kWarpFilters) {
    forEachFormatOnce(random, [&](PixelFormat from, PixelFormat to) {
      const Picture source = randomPicture(randomSpec(random, from, 2, 20), random);
      const WarpOptions options{filter, kBorders[random.between(0, 4)], {0.5F, 0.25F, 1, 0.75F}};
      hash.add(checkedWarp(random, source, randomSpec(random, to, 1, 14), options, kStorages));
    });
  }
  CHECK(hash.value() == 0xE15AA048E893C10F);
}

TEST_CASE("the common pairs are warped with each filter and border") {
  Random random(193);
  ResultHash hash;
  using Pair = std::pair<PixelFormat, PixelFormat>;
  for (const auto& [from, to] : std::to_array<Pair>({{RGBA, RGBA},
                                                     {BGR, RGB},
                                                     {RGB, NV12},
                                                     {NV12, NV12},
                                                     {I420, BGRA},
                                                     {P010, P010},
                                                     {GrayF32, GrayF32},
                                                     {RGBAF16, RGBAF16}})) {
    for (std::size_t round = 0; round < 15; ++round) {
      const Picture source = randomPicture(randomSpec(random, from, round == 7 ? 1 : 20, round == 7 ? 2 : 50), random);
      const FrameSpec spec{to, round == 4 ? 140 : random.between(9, 35), random.between(5, 11), source.spec.colour};
      hash.add(checkedWarp(random, source, spec, {kWarpFilters[round % 3], kBorders[round % 5], {0, 1, 0, 0}},
                           std::span(kStorages).subspan(3, 1)));
    }
  }
  CHECK(hash.value() == 0x989FF8A842C7B303);
}

TEST_CASE("straight alpha weighs a warp's colours") {
  Random random(194);
  constexpr ColourTags kStraight{.alpha = AlphaMode::Straight};
  for (const PixelFormat format : {BGRA, RGBA64}) {
    Picture source = randomPicture({format, 40, 30, kStraight}, random);
    source.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
      source.setLevel(component, x, y, std::max(source.level(component, x, y), component == 3 ? 20.0 : 0.0));
    });
    checkedWarp(random, source, {RGBA, 33, 20, kStraight}, {.colour = {1, 0, 0, 0.5F}}, kStorages);
  }
}

TEST_CASE("the border does not tint pixels that lie inside the source, on any grid of chroma") {
  for (const auto& [from, to] : {std::pair(P016, RGB), {P016, NV12}, {RGB, NV12}}) {
    for (const std::size_t side : {15U, 16U}) {
      const UniqueFrame src = take(uniqueFrame({from, side, side}, "red"));
      const UniqueFrame dst = take(uniqueFrame({to, side, side}, "dst"));
      REQUIRE_OK(fillAsync(src, {1, 0, 0}, Stream::getDefault()));
      const auto last = static_cast<double>(side - 1);
      for (const AffineMatrix& matrix : {AffineMatrix{}, AffineMatrix{{-1, 0, last, 0, -1, last}}}) {
        for (const WarpFilter filter : kWarpFilters) {
          REQUIRE_OK(warpAffine(dst, src, matrix, Stream::getDefault(), {filter}));
          requireColours(download(dst), std::vector<Pixel>(side * side, {1, 0, 0, 1}), 0.53, ColourMatrix::BT709);
        }
      }
    }
  }
}

TEST_CASE("a matrix maps the source to the output unless it says otherwise") {
  const Picture source =
      pictureOf({Gray8, 3, 1}, [](std::size_t, std::size_t x, std::size_t) { return double(10 + 10 * x); });
  const UniqueFrame dst = take(uniqueFrame({Gray8, 7, 1}, "dst"));
  REQUIRE_OK(warpAffine(dst, upload(source), {{2, 0, 1, 0, 1, 0}}, Stream::getDefault()));
  REQUIRE_BYTES(download(dst).bytes, Bytes{5, 10, 15, 20, 25, 30, 15});
  REQUIRE_OK(warpPerspective(dst, upload(source), {{-2e50, 0, 0, 0, -1e50, 0, 0, 0, -1e50}}, Stream::getDefault(),
                             {.border = Border::Mirror}));
  REQUIRE_BYTES(download(dst).bytes, Bytes{10, 15, 20, 25, 30, 30, 30});
}

/// Rows of a table on the device.
struct UploadedTable {
  UploadedTable(const std::vector<SourcePosition>& entries, std::size_t columns)
      : buffer(upload(entries, "table")),
        rows(pitched(buffer.borrow(), {columns * sizeof(SourcePosition), entries.size() / columns})) {}

  UniqueBuffer<SourcePosition> buffer;
  ConstBuffer2D rows;
};

TEST_CASE("a table is read at each pixel, or between its entries") {
  Random random(195);
  struct Grid {
    std::size_t columns, rows;
    std::optional<TableSpacing> spacing;
  };
  for (const PixelFormat format : {RGB, NV12}) {
    for (const Grid& grid :
         {Grid{37, 22, {}}, Grid{5, 4, {}}, Grid{6, 7, TableSpacing{8, 3.5F}}, Grid{40, 30, TableSpacing{}}}) {
      const TableSpacing spacing =
          grid.spacing.value_or(TableSpacing{36 / float(grid.columns - 1), 21 / float(grid.rows - 1)});
      std::vector<SourcePosition> entries;
      for (std::size_t index = 0; index < grid.columns * grid.rows; ++index) {
        const auto [column, row] = std::array{index % grid.columns, index / grid.columns};
        entries.push_back(
            {float(column) * spacing.x + random.uniform(-3, 0), float(row) * spacing.y + random.uniform(0, 3)});
      }
      const auto positionAt = [&](Position at) {
        const double x = std::min(at.x / double{spacing.x}, double(grid.columns - 1));
        const double y = std::min(at.y / double{spacing.y}, double(grid.rows - 1));
        Position sum{};
        for (std::size_t index = 0; index < entries.size(); ++index) {
          const auto [column, row] = std::array{index % grid.columns, index / grid.columns};
          const double weight =
              std::max(1 - std::abs(x - double(column)), 0.0) * std::max(1 - std::abs(y - double(row)), 0.0);
          sum = {sum.x + weight * double{entries[index].x}, sum.y + weight * double{entries[index].y}};
        }
        return sum;
      };
      const Picture source = randomPicture({format, 32, 24}, random);
      const UniqueFrame dst = take(uniqueFrame({format, 37, 22}, "dst"));
      REQUIRE_OK(
          remap(dst, upload(source), {UploadedTable(entries, grid.columns).rows, grid.spacing}, Stream::getDefault()));
      REQUIRE(firstWarpMismatch(download(dst), {source, positionAt}) == "");
    }
  }
}

TEST_CASE("positions that are not finite, or far away, are border") {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const UploadedTable table(
      {{NAN, 0}, {0, NAN}, {kInfinity, 0}, {0, -kInfinity}, {3e38F, 0}, {-1e9F, 1e9F}, {1, 0}, {1000001, 0}}, 8);
  const UniqueFrame src =
      upload(pictureOf({Gray8, 2, 1}, [](std::size_t, std::size_t x, std::size_t) { return double(10 + 10 * x); }));
  for (const WarpFilter filter : kWarpFilters) {
    for (const Border border : kBorders) {
      const UniqueFrame dst = upload(pictureOf({Gray8, 8, 1}, [](std::size_t, std::size_t, std::size_t) { return 7; }));
      REQUIRE_OK(remap(dst, src, {table.rows}, Stream::getDefault(), {filter, border, {1, 1, 1}}));
      Bytes expected(8, border == Border::Leave ? 7 : 255);
      expected[6] = 20;
      expected[7] = border == Border::Leave || border == Border::Colour ? expected[0] : 20;
      REQUIRE_BYTES(download(dst).bytes, expected);
    }
  }
}

TEST_CASE("a warp keeps floats of any value") {
  std::vector<float> depths{-5, INFINITY, 100, 300, 0, 0, 0, NAN};
  std::vector<float> warped(3);
  REQUIRE_OK(warpAffine(take(Frame::wrap({GrayF32, 3, 1}, warped)), take(Frame::wrap({GrayF32, 4, 2}, depths)),
                        {{1.25, 0, 0, 0, 1, 0}, MatrixDirection::OutputToSource}, Stream::getDefault()));
  REQUIRE_OK(Stream::getDefault().synchronize());
  CHECK(warped == std::vector<float>{-5, INFINITY, 200});
}

TEST_CASE("inputs of a tensor take affine matrices, among others that do not") {
  Random random(196);
  const std::array sources{randomPicture({NV12, 40, 30}, random), randomPicture({BGR, 25, 31}, random)};
  const std::array frames{upload(sources[0]), upload(sources[1], FrameStorage::Pinned)};
  for (const auto& [resizing, warping] : {std::pair(ResizeFilter::Bilinear, WarpFilter::Bilinear),
                                          std::pair(ResizeFilter::Bicubic, WarpFilter::Bicubic)}) {
    const TensorSpec spec{.width = 12,
                          .height = 9,
                          .layout = TensorLayout::NHWC,
                          .resize = {.filter = resizing, .padding = {0, 0.5F, 1}}};
    std::vector<std::array<double, 9>> matrices;
    std::vector<TensorInput> inputs;
    for (std::size_t index = 0; index < 7; ++index) {
      matrices.push_back(randomMatrix(random, {RGB, spec.width, spec.height}, sources[index / 4].spec, false));
      inputs.push_back(index == 2 ? TensorInput(frames[0]) : TensorInput(frames[index / 4], affineOf(matrices.back())));
    }
    const auto batch = take(uniqueBuffer<std::uint8_t>(inputs.size() * spec.elementsPerPicture(), "batch"));
    REQUIRE_OK(toTensor(batch, inputs, spec, Stream::getDefault()));
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      const Picture actual = pictureInBatch(download(batch), index, spec);
      const Warped expected{
          sources[index / 4], positionsOf(matrices[index]), {.filter = warping, .colour = spec.resize.padding}};
      REQUIRE((index == 2 ? firstResizeMismatch(actual, sources[0], spec.resize)
                          : firstWarpMismatch(actual, expected)) == "");
    }
  }
}

TEST_CASE("a perspective matrix means the same at any scale") {
  Random random(199);
  const Picture source = randomPicture({PixelFormat::RGB, 9, 7}, random);
  for (const double scale : {1e-120, -1e200}) {
    const UniqueFrame dst = upload(Picture(source.spec));
    REQUIRE_OK(warpPerspective(dst, upload(source), {{scale, 0, 0, 0, scale, 0, 0, 0, scale}}, Stream::getDefault()));
    REQUIRE_BYTES(download(dst).bytes, source.bytes);
  }
}

TEST_CASE("bad matrices, tables and options are refused") {
  const Stream stream = Stream::getDefault();
  const UniqueFrame dst = take(uniqueFrame({Gray8, 8, 4}, "dst"));
  const UniqueFrame src = take(uniqueFrame({NV12, 8, 4}, "src"));
  CHECK_REFUSED(warpAffine(dst, src, {{0.1, 0.2, 5, 0.3, 0.6, 7}}, stream), "warpAffine", "singular");
  CHECK_REFUSED(warpAffine(dst, src, {{0, 0, 0, 0, 0, 0}, MatrixDirection::OutputToSource}, stream), "singular");
  CHECK_REFUSED(warpAffine(dst, src, {{1e-60, 0, 0, 0, 1, 0}}, stream), "singular");
  CHECK_REFUSED(warpPerspective(dst, src, {{1, 2, 3, 4, 5, 6, 7, 8, 9}}, stream), "singular");
  CHECK_REFUSED(warpPerspective(dst, src, {{1, 0, double{NAN}, 0, 1, 0, 0, 0, 1}}, stream), "not finite");
  CHECK_REFUSED(warpAffine(dst, dst, {}, stream), "overlap");
  CHECK_REFUSED(warpAffine(dst, src->crop({}), {}, stream), "empty");
  CHECK_REFUSED(warpAffine(dst, src, {}, stream, {.border = Border{9}}), "Border");
  CHECK_REFUSED(warpAffine(dst, src, {}, stream, {.colour = {2}}), "border", "from 0 to 1");
  CHECK_FAILS(warpAffine(src->tagged({.scan = Scan::Interlaced}), dst, {}, stream, {.border = Border::Leave}),
              UnsupportedAction, "interlaced");
  REQUIRE_OK(warpAffine(dst->crop({}), src, {}, stream));

  const UploadedTable table(std::vector<SourcePosition>(8), 4);
  CHECK_REFUSED(remap(dst, src, {}, stream), "table");
  CHECK_REFUSED(remap(dst, src, {table.rows, TableSpacing{2, 3}}, stream), "across are 4", "8 pixels", "from 5");
  CHECK_REFUSED(remap(dst, src, {table.rows, TableSpacing{4, NAN}}, stream), "spacing down");
  CHECK_REFUSED(remap(dst, src, {pitched(table.buffer.borrow(), {32, 1})}, stream), "down are 1");
  CHECK_REFUSED(remap(dst, src, {pitched(table.buffer.borrow(), {20, 2})}, stream), "multiples of 8");
  CHECK_REFUSED(remap(take(Frame::wrap(dst->spec(), table.buffer)), src, {table.rows}, stream), "table", "overlap");

  const auto batch = take(uniqueBuffer<float>(12, "batch"));
  TensorInput input(src, AffineMatrix{});
  CHECK_REFUSED(toTensor(batch, {input}, {.width = 2, .height = 2, .resize = {ResizeFilter::Area}}, stream), "input 0",
                "Bicubic");
  CHECK_REFUSED(toTensor(batch, {{src, AffineMatrix{{}}}}, {.width = 2, .height = 2}, stream), "singular");
  input.box = RectF{0, 0, 1, 1};
  CHECK_REFUSED(toTensor(batch, {input}, {.width = 2, .height = 2}, stream), "matrix", "box");
}

}  // namespace
}  // namespace ferry::test
