// Turns, warps, overlays and changes of light. geometry_peers.py has the same matrices and the same lens.

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <random>

#include "peers.hpp"
#include "picture/frame_job.hpp"
#include "reference/light.hpp"
#include "reference/overlaid.hpp"
#include "reference/warped.hpp"

namespace ferry::bench {
namespace {

using enum PixelFormat;
using test::Picture;
using test::Position;

constexpr Position kMiddle{(k4K.width - 1) / 2.0, (k4K.height - 1) / 2.0};

auto checkOfWarp(const test::PositionAt& positionAt, const WarpOptions& options) {
  return [=](const Picture& result, const Picture& source, const Picture& /*before*/) {
    return firstWarpMismatch(result, {source, positionAt, options}, kRowStepOfChecks);
  };
}

SetUp turning(PixelFormat format, Orientation orientation) {
  const FrameSpec from = at4K(format);
  return setUpFor(
      {from, orientedSpec(from, orientation),
       withFrames([=](const Frame& dst, const Frame& src, Stream on) { return orient(dst, src, orientation, on); }),
       checkOfWarp(test::positionsOf(orientation, from), {.border = Border::Clamp})});
}

/// Around the middle.
SetUp affineWarp(PixelFormat format, double degrees, WarpFilter filter = WarpFilter::Bilinear) {
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  const auto [x, y] = kMiddle;
  const AffineMatrix matrix{{cosine, -sine, x - cosine * x + sine * y, sine, cosine, y - sine * x - cosine * y},
                            MatrixDirection::OutputToSource};
  std::array<double, 9> rows{0, 0, 0, 0, 0, 0, 0, 0, 1};
  std::ranges::copy(matrix.rows, rows.begin());
  return setUpFor({at4K(format), at4K(format), withFrames([=](const Frame& dst, const Frame& src, Stream on) {
                     return warpAffine(dst, src, matrix, on, {filter});
                   }),
                   checkOfWarp(test::positionsOf(rows), {filter})});
}

SetUp perspectiveWarp(PixelFormat format, WarpFilter filter) {
  const PerspectiveMatrix matrix{{1.05, -0.1, 80, 0.12, 1.1, -200, 2e-5, 3e-5, 1}, MatrixDirection::OutputToSource};
  return setUpFor({at4K(format), at4K(format), withFrames([=](const Frame& dst, const Frame& src, Stream on) {
                     return warpPerspective(dst, src, matrix, on, {filter});
                   }),
                   checkOfWarp(test::positionsOf(matrix.rows), {filter})});
}

/// Where a lens with barrel distortion has put a point.
Position throughLens(Position at) {
  const auto [x, y] = std::array{at.x - kMiddle.x, at.y - kMiddle.y};
  const double factor = 1 - 0.1 * (x * x + y * y) / (kMiddle.x * kMiddle.x + kMiddle.y * kMiddle.y);
  return {kMiddle.x + factor * x, kMiddle.y + factor * y};
}

SetUp lensCorrection(PixelFormat format, std::size_t spacing) {
  return [=](Workload& workload) {
    const std::size_t columns = (k4K.width + spacing - 2) / spacing + 1;
    const std::size_t rows = (k4K.height + spacing - 2) / spacing + 1;
    const auto pixels = static_cast<double>(spacing);
    std::vector<SourcePosition> entries;
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        const Position at = throughLens({static_cast<double>(column) * pixels, static_cast<double>(row) * pixels});
        entries.push_back({static_cast<float>(at.x), static_cast<float>(at.y)});
      }
    }
    const auto betweenEntries = [=](Position at) {
      Position sum{};
      for (const auto& [across, down] : {std::pair(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
        const Position corner{(std::floor(at.x / pixels) + across) * pixels,
                              (std::floor(at.y / pixels) + down) * pixels};
        const double weight = (1 - std::abs(corner.x - at.x) / pixels) * (1 - std::abs(corner.y - at.y) / pixels);
        sum = {sum.x + weight * throughLens(corner).x, sum.y + weight * throughLens(corner).y};
      }
      return sum;
    };
    const auto bind = [&](Workload& owner, const Frame& dst, const Frame& src) {
      const Buffer<SourcePosition> table =
          owner.keep(take(uniqueBuffer<SourcePosition>(entries.size(), "table"))).borrow();
      require(memcpyBlocking(table, entries));
      const auto step = static_cast<float>(spacing);
      return [=](Stream on) {
        return remap(dst, src, {pitched(table, {columns * sizeof(SourcePosition), rows}), TableSpacing{step, step}},
                     on);
      };
    };
    setUpFor({at4K(format), at4K(format), bind, checkOfWarp(betweenEntries, {}),
              entries.size() * sizeof(SourcePosition)})(workload);
  };
}

/// In place, so the frame is read too.
SetUp blending(PixelFormat ofLayer, PixelFormat ofFrame, std::ptrdiff_t x = 0, std::size_t layers = 1) {
  const FrameSpec layer{ofLayer, k4K.width, k4K.height / layers, {.alpha = AlphaMode::Straight}};
  const auto stackOf = [=](const ConstFrame& picture) {
    std::vector<Layer> stack;
    while (stack.size() < layers) {
      stack.push_back({picture, x, static_cast<std::ptrdiff_t>(stack.size() * layer.height), 0.9F});
    }
    return stack;
  };
  const auto check = [=](const Picture& result, const Picture& source, const Picture& before) {
    std::vector<test::Cover> covers;
    for (const Layer& one : stackOf({})) {
      covers.push_back(test::coverOf(one, source, nullptr, before.spec));
    }
    return firstOverlayMismatch(result, before, covers, kRowStepOfChecks);
  };
  return setUpFor({layer, at4K(ofFrame), withFrames([=](const Frame& dst, const Frame& src, Stream on) {
                     return blend(dst, stackOf(src), on);
                   }),
                   check, at4K(ofFrame).packedBytes()});
}

/// Outlines of 40 to 400 pixels a side. They come from the host.
SetUp outlining(std::size_t count) {
  std::minstd_rand random(1);
  const auto below = [&](std::size_t end) { return static_cast<float>(random() % end); };
  std::vector<StyledBox> rectangles(count);
  std::vector<test::Cover> covers;
  for (StyledBox& rectangle : rectangles) {
    rectangle = {{below(k4K.width), below(k4K.height), 40 + below(361), 40 + below(361)}, {{below(2), below(2), 1}, 2}};
    covers.push_back(test::coverOf(rectangle));
  }
  return setUpFor({{Gray8, 1, 1},
                   at4K(NV12),
                   withFrames([=](const Frame& dst, const Frame& /*src*/, Stream on) {
                     return drawRectangles(dst, rectangles, on);
                   }),
                   [=](const Picture& result, const Picture& /*source*/, const Picture& before) {
                     return firstOverlayMismatch(result, before, covers, kRowStepOfChecks);
                   },
                   at4K(NV12).packedBytes()});
}

constexpr ColourTags kTagsOfSdr{.transfer = TransferFunction::BT709, .primaries = ColourPrimaries::BT709};

SetUp toneMapping(TransferFunction transfer, PixelFormat from, PixelFormat to) {
  const ColourTags hdr{.matrix = ColourMatrix::BT2020, .transfer = transfer, .primaries = ColourPrimaries::BT2020};
  const auto check = [=](const Picture& result, const Picture& source, const Picture& /*before*/) {
    const auto colourAt = [&](std::size_t x, std::size_t y) {
      return relit(source.colourAt(x, y, {}, test::chromaOf(to)), test::LightChange{kTagsOfSdr, hdr});
    };
    // Noise has colours at the gamut's very edge, where the curve is steepest.
    return firstMismatch(result, colourAt, result.topLevel() / 64, ColourMatrix::BT709, kRowStepOfChecks);
  };
  return setUpFor({at4K(from, hdr), at4K(to, kTagsOfSdr), withFrames([](const Frame& dst, const Frame& src, Stream on) {
                     return convert(dst, src, on, ConvertOptions{});
                   }),
                   check});
}

void addGeometryCase(const std::string& name, const SetUp& setUp) {
  addCase(name, [=](Workload& workload) {
    setUp(workload);
    addPythonPeer(workload, name);
  });
}

void addGeometrySweep() {
  addSweep("geometry_4k", Against::Limit, [](const Measure& measure) {
    for (const PixelFormat format : {Gray8, RGB, RGBA, NV12, I420, P010, RGBAF16}) {
      for (const auto& [label, setUp] : std::initializer_list<std::pair<const char*, SetUp>>{
               {"rotate_90", turning(format, Orientation::Rotate90)},
               {"mirror", turning(format, Orientation::FlipHorizontal)},
               {"affine_10", affineWarp(format, 10)},
               {"affine_80", affineWarp(format, 80)},
               {"affine_10_bicubic", affineWarp(format, 10, WarpFilter::Bicubic)},
               {"remap_coarse", lensCorrection(format, 16)},
               {"under_rgba_at_odd_x", blending(RGBA, format, 1)},
               {"under_4_of_rgba", blending(RGBA, format, 0, 4)},
               {"under_its_like", blending(format, format)}}) {
        Workload workload;
        setUp(workload);
        measure(fmt::format("{}_{}", describe(format).name, label), workload);
      }
    }
  });
}

}  // namespace

void addGeometryCases() {
  addGeometryCase("affine_rgba_4k", affineWarp(RGBA, 10));
  addGeometryCase("perspective_rgb_4k", perspectiveWarp(RGB, WarpFilter::Bilinear));
  addGeometryCase("perspective_rgb_4k_bicubic", perspectiveWarp(RGB, WarpFilter::Bicubic));
  addGeometryCase("remap_rgb_4k", lensCorrection(RGB, 1));
  addGeometryCase("rotate_nv12_4k", turning(NV12, Orientation::Rotate90));
  addGeometryCase("blend_rgba_over_nv12_4k", blending(RGBA, NV12));
  addGeometryCase("hdr_to_sdr_4k", toneMapping(TransferFunction::PQ, P010, NV12));

  addGeometryCase("hlg_to_sdr_4k", toneMapping(TransferFunction::HLG, P010, NV12));
  addGeometryCase("hdr_planar_to_sdr_4k", toneMapping(TransferFunction::PQ, I420P10, I420));
  addGeometryCase("hdr_to_rgba_4k", toneMapping(TransferFunction::PQ, P010, RGBA));
  addGeometryCase("rectangles_20", outlining(20));
  addGeometryCase("rectangles_4096", outlining(4096));
  if (onGpu()) {
    addGeometrySweep();
  }
}

}  // namespace ferry::bench
