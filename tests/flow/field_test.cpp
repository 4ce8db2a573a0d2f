#include <algorithm>
#include <cmath>

#include "support/flow.hpp"
#include "support/frames.hpp"

namespace ferry::test {
namespace {

template <typename To, typename From>
std::vector<To> convertedCells(const std::vector<From>& cells, const FieldShape& from, std::size_t grid) {
  const UniqueField<To> dst = take(uniqueField<To>({from.width, from.height, grid}, "converted"));
  REQUIRE_OK(convert(dst, fieldOf(from, cells), Stream::getDefault()));
  return download(dst);
}

template <typename To, typename From>
void requireBecomes(const std::vector<From>& cells, const std::vector<To>& expected) {
  REQUIRE_BYTES(bytesIn(convertedCells<To>(cells, {cells.size(), 1}, 1)), bytesIn(expected));
}

TEST_CASE("raw cells are 32nds of a pixel, which round and saturate") {
  requireBecomes<FlowVector, RawFlowVector>({{128, -64}, {-1, 32767}}, {{4, -2}, {-0.03125F, 1023.96875F}});
  requireBecomes<RawFlowVector, FlowVector>({{0.99F, -0.02F}, {5000, -INFINITY}, {NAN, 1}, {2, 3}},
                                            {{32, -1}, {32767, -32768}, {0, 32}, {64, 96}});
  requireBecomes<Disparity, RawDisparity>({{0}, {48}, {65535}}, {{0}, {1.5F}, {2047.96875F}});
  requireBecomes<RawDisparity, Disparity>({{-3}, {2.26F}, {9999}}, {{0}, {72}, {65535}});
  requireBecomes<FlowVector, Disparity>({{2.5F}}, {{-2.5F, 0}});
}

TEST_CASE("a field changes its grid bilinearly, with cells at the centres of their squares") {
  // A linear motion comes out exactly, but beyond the outermost centres, where it is held.
  const auto cellsOf = [](const FieldShape& shape, const FieldShape& within) {
    const auto centre = [&](std::size_t cell, std::size_t cellsWithin) {
      const auto half = static_cast<float>(within.grid) / 2;
      return std::clamp((static_cast<float>(cell) + 0.5F) * static_cast<float>(shape.grid), half,
                        static_cast<float>(cellsWithin * within.grid) - half);
    };
    std::vector<FlowVector> cells;
    for (std::size_t cell = 0; cell < shape.columns() * shape.rows(); ++cell) {
      const float x = centre(cell % shape.columns(), within.columns());
      const float y = centre(cell / shape.columns(), within.rows());
      cells.push_back({1 + x + 2 * y, 100 + 3 * x - y});
    }
    return cells;
  };
  for (const std::size_t from : {1U, 2U, 4U, 8U}) {
    for (const std::size_t to : {1U, 2U, 4U, 8U}) {
      const FieldShape source{37, 22, from};
      REQUIRE_BYTES(bytesIn(convertedCells<FlowVector>(cellsOf(source, source), source, to)),
                    bytesIn(cellsOf({37, 22, to}, source)));
    }
  }
  REQUIRE_BYTES(bytesIn(convertedCells<FlowCost, FlowCost>({{0}, {200}}, {4, 1, 2}, 1)), Bytes{0, 50, 150, 200});
}

TEST_CASE("a wrapped field is written, and nothing around it") {
  const UniqueBuffer<std::int16_t> memory = upload(std::vector<std::int16_t>(24, 7));
  const Buffer2D rows = pitched(memory.borrow(), {16, 3});
  const auto field = take(Field<RawFlowVector>::wrap({3, 2, 2}, rows.view({4, 1, 12, 2})));
  REQUIRE_OK(convert(field, fieldOf({3, 2, 1}, FlowVector{1, 2}), Stream::getDefault()));
  CHECK(download(memory) ==
        std::vector<std::int16_t>{7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 32, 64, 32, 64, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7});
  CHECK_REFUSED(field.release(), "view");
  CHECK_REFUSED(Field<FlowVector>::wrap({3, 2, 1}, rows), "Field::wrap", "3x2 on a grid of 1");
  CHECK_REFUSED(Field<FlowVector>::wrap({1, 1, 1}, rows.view({4, 0, 8, 1})), "multiples of a FlowVector's 8 bytes");
}

TEST_CASE("bad fields and conversions are refused, and empty ones do nothing") {
  const Stream stream = Stream::getDefault();
  CHECK_REFUSED(uniqueField<FlowVector>({8, 8, 0}, "flat"), "'flat'", "1, 2, 4 or 8");
  CHECK_REFUSED(uniqueField<FlowVector>({SIZE_MAX, 8, 4}, "wide"), "exceeds");
  const UniqueField<FlowVector> flow = fieldOf({8, 8}, FlowVector{});
  CHECK_REFUSED(convert(flow, flow, stream), "overlap");
  CHECK_REFUSED(convert(flow, fieldOf({8, 9}, FlowVector{}), stream), "8x8", "8x9");
  CHECK_REFUSED(convert(fieldOf({8, 8}, Disparity{}), flow, stream), "Disparity cannot be made from a FlowVector");
  CHECK_REFUSED(convert(flow, fieldOf({8, 8}, FlowCost{}), stream), "FlowCost");
  CHECK_REFUSED(convert(flow, Field<const FlowVector>{}, stream), "the source was never allocated");
  REQUIRE_OK(convert(fieldOf({0, 8}, FlowVector{}), fieldOf({0, 8, 2}, RawFlowVector{}), stream));
}

/// The sample at (x, y) of a component, by the definition.
double bilinearLevel(const Picture& picture, std::size_t component, Subsampling step, double x, double y) {
  const auto inside = [](double place, std::size_t side, std::size_t per) {
    return std::clamp(place, 0.0, std::ceil(static_cast<double>(side) / static_cast<double>(per)) - 1);
  };
  x = inside(x, picture.spec.width, step.x);
  y = inside(y, picture.spec.height, step.y);
  const auto along = [&](double row) {
    const auto at = [&](double column) {
      return picture.level(component, static_cast<std::size_t>(column), static_cast<std::size_t>(row));
    };
    return std::lerp(at(std::floor(x)), at(std::ceil(x)), x - std::floor(x));
  };
  return std::lerp(along(std::floor(y)), along(std::ceil(y)), y - std::floor(y));
}

TEST_CASE("warp samples each format where the motion points, wherever the frames lie") {
  constexpr std::size_t kWidth = 46;
  constexpr std::size_t kHeight = 30;
  const auto motionAt = [](double x, double y) {
    return FlowVector{static_cast<float>(0.25 * y - 4.3), static_cast<float>(3.1 - 0.125 * x)};
  };
  std::vector<FlowVector> cells;
  for (std::size_t y = 0; y < kHeight; ++y) {
    for (std::size_t x = 0; x < kWidth; ++x) {
      cells.push_back(motionAt(static_cast<double>(x), static_cast<double>(y)));
    }
  }
  const UniqueField<FlowVector> motion = fieldOf({kWidth, kHeight}, cells);
  Random random(7);
  for (const PixelFormat format : outputFormats()) {
    CAPTURE(describe(format).name);
    const Picture source = randomPicture({format, kWidth, kHeight}, random);
    const PlacedFrame src(source.spec, kStorages, random);
    PlacedFrame dst(source.spec, kStorages, random);
    REQUIRE_OK(memcpyBlocking(src.frame(), upload(source)));
    REQUIRE_OK(warp(dst.frame(), src.frame(), motion, Stream::getDefault(), -1.5F));
    const Picture actual = download(dst.frame());
    double worst = 0;
    actual.forEachSample([&](std::size_t component, std::size_t column, std::size_t row) {
      const Subsampling step = subsamplingOf(format, component);
      const auto [x, y, perX, perY] = std::array{static_cast<double>(column), static_cast<double>(row),
                                                 static_cast<double>(step.x), static_cast<double>(step.y)};
      const FlowVector by = motionAt((x + 0.5) * perX - 0.5, (y + 0.5) * perY - 0.5);
      const double expected =
          bilinearLevel(source, component, step, x - 1.5 * double{by.x} / perX, y - 1.5 * double{by.y} / perY);
      worst = std::max(worst, std::abs(actual.level(component, column, row) - expected));
    });
    // A half below 1 is within 16 levels.
    const double rounding = isFloat(format) ? 32 - bitsOf(format, 0) : 0.5;
    CHECK(worst <= rounding + 1e-5 * actual.topLevel());
    dst.requireGuardsIntact();
    // Aligned rows may take another path.
    const UniqueFrame aligned = take(uniqueFrame(source.spec, "aligned"));
    REQUIRE_OK(warp(aligned, upload(source), motion, Stream::getDefault(), -1.5F));
    REQUIRE_BYTES(download(aligned).bytes, actual.bytes);
  }
}

TEST_CASE("warping the right picture by coarse raw disparities gives the left") {
  const FlowSpec spec{.width = 6, .height = 1};
  const UniqueFrame left = frameOf(Bytes(6), spec);
  REQUIRE_OK(
      warp(left, frameOf({10, 20, 30, 40, 50, 60}, spec), fieldOf({6, 1, 4}, RawDisparity{48}), Stream::getDefault()));
  REQUIRE_BYTES(download(left).bytes, Bytes{10, 10, 15, 25, 35, 45});
}

TEST_CASE("warp ignores the unused low bits of a word") {
  for (const PixelFormat format : {PixelFormat::P010, PixelFormat::P210}) {
    const FrameSpec spec{format, 2, 2};
    std::vector<std::uint16_t> noisy(spec.packedBytes() / 2, 500 * 64 + 63);
    std::vector<std::uint16_t> warped(noisy.size());
    REQUIRE_OK(warp(take(Frame::wrap(spec, warped)), take(Frame::wrap(spec, noisy)), fieldOf({2, 2}, FlowVector{}),
                    Stream::getDefault()));
    REQUIRE_OK(Stream::getDefault().synchronize());
    CHECK(warped == std::vector<std::uint16_t>(noisy.size(), 500 * 64));
  }
}

TEST_CASE("warp keeps floats of any value") {
  std::vector<float> depths{-5, INFINITY, 100, 300};
  std::vector<float> warped(depths.size());
  const FrameSpec spec{PixelFormat::GrayF32, 4, 1};
  REQUIRE_OK(warp(take(Frame::wrap(spec, warped)), take(Frame::wrap(spec, depths)),
                  fieldOf({4, 1}, FlowVector{0.5F, 0}), Stream::getDefault()));
  REQUIRE_OK(Stream::getDefault().synchronize());
  CHECK(warped == std::vector<float>{INFINITY, INFINITY, 200, 300});
}

TEST_CASE("bad warps are refused") {
  const Stream stream = Stream::getDefault();
  const auto frame = [](PixelFormat format, std::size_t width = 8) {
    return take(uniqueFrame({format, width, 8}, "frame"));
  };
  const UniqueField<FlowVector> flow = fieldOf({8, 8}, FlowVector{});
  const UniqueFrame gray = frame(PixelFormat::Gray8);
  CHECK_REFUSED(warp(gray, gray, flow, stream), "overlap");
  CHECK_FAILS(
      warp(frame(PixelFormat::NV12), frame(PixelFormat::NV12)->tagged({.scan = Scan::Interlaced}), flow, stream),
      UnsupportedAction, "interlaced");
  CHECK_REFUSED(warp(gray, frame(PixelFormat::RGBA), flow, stream), "gray", "rgba");
  CHECK_REFUSED(warp(frame(PixelFormat::Gray8, 9), frame(PixelFormat::Gray8, 9), flow, stream), "8x8", "9x8");
  CHECK_REFUSED(warp(gray, frame(PixelFormat::Gray8), fieldOf({8, 8}, FlowCost{}), stream), "holds costs");
  CHECK_REFUSED(warp(gray, frame(PixelFormat::Gray8), flow, stream, NAN), "amount");
  CHECK_REFUSED(warp(take(Frame::wrap(gray->spec(), flow->cells())), gray, flow, stream), "motion", "overlap");
  CHECK_FAILS(warp(frame(PixelFormat::BayerRGGB), frame(PixelFormat::BayerRGGB), flow, stream), UnsupportedAction,
              "bayer_rggb8");
}

}  // namespace
}  // namespace ferry::test
