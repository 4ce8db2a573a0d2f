#include <algorithm>
#include <numeric>
#include <random>

#include "../tests/support/plain_raster.hpp"
#include "peers.hpp"

namespace ferry::bench {
namespace {

using Rgb = std::array<std::uint8_t, 3>;
using U8 = std::uint8_t;

template <typename T>
using MakeRaster = std::function<Raster<T>(Buffer<T> dst, Buffer<const T> src)>;

struct RasterSetting {
  /// How many elements past alignment both buffers start.
  std::size_t offset = 0;
  bool planned = false;
  /// Without one, the peer is the case of that name in python_peers.py.
  std::function<void(Workload&, Buffer<std::byte> dst, Buffer<std::byte> src)> addPeer{};
};

/// The raster reads one buffer of `randomBytes`, perhaps as several sources. Gives the bytes that its regions copy.
std::size_t checkRaster(const detail::RasterJob& job, const Buffer<std::byte>& dst, const Buffer<std::byte>& src,
                        std::size_t dstStart) {
  const auto startOf = [](const auto& memory) {
    return detail::Access::ref(Source(memory)).area.memory.address.offset;
  };
  const std::span<const std::byte> before = randomBytes(dst.byteSize());
  std::vector<std::byte> expected(before.begin(), before.end());
  for (std::size_t at = dstStart; at < expected.size() && !job.fill.empty(); ++at) {
    expected[at] = job.fill[at % job.fill.size()];
  }
  std::size_t copied = 0;
  for (std::size_t index = 0; index < job.regions.size(); ++index) {
    const Region region = job.regions[index];
    const std::span<const std::byte> source = randomBytes(src.byteSize());
    test::copyPlainly(region, job.elementBytes, &expected[dstStart],
                      &source[startOf(job.sources[region.source]) - startOf(src)]);
    copied += std::reduce(region.size.begin(), region.size.end(), job.elementBytes, std::multiplies{});
  }
  checkOutput(dst, expected);
  return copied;
}

template <typename T>
void addRaster(const std::string& name, std::size_t dstElements, std::size_t srcElements, const MakeRaster<T>& make,
               const RasterSetting& setting = {}) {
  addCase(name, [=](Workload& workload) {
    const Stream stream = workload.stream;
    std::size_t movedBytes = 0;
    for (std::size_t set = 0; set < setsFor((dstElements + srcElements) * sizeof(T)); ++set) {
      const Buffer<std::byte> dstBytes = workload.randomBuffer((setting.offset + dstElements) * sizeof(T));
      const Buffer<std::byte> srcBytes = workload.randomBuffer((setting.offset + srcElements) * sizeof(T));
      const Buffer<T> dst = dstBytes.as<T>().createSubBuffer(setting.offset);
      const Buffer<T> src = srcBytes.as<T>().createSubBuffer(setting.offset);
      if (setting.planned) {
        workload.ferry.calls.emplace_back([stream, plan = take(make(dst, src).plan())] { require(plan.run(stream)); });
      } else {
        workload.ferry.calls.emplace_back([=, &make = workload.keep(make)] { require(make(dst, src).run(stream)); });
      }
      if (set == 0) {
        workload.ferry.calls.front()();
        const Raster<T> raster = make(dst, src);
        const detail::RasterJob& job = detail::Access::ref(raster);
        const std::size_t copied = checkRaster(job, dstBytes, srcBytes, setting.offset * sizeof(T));
        movedBytes = copied + (job.fill.empty() ? copied : dst.byteSize());
      }
      if (setting.addPeer) {
        setting.addPeer(workload, dstBytes, srcBytes);
      }
    }
    workload.limitByCopy(movedBytes);
    if (!setting.addPeer && !name.starts_with("sweep")) {
      addPythonPeer(workload, name);
    }
  });
}

std::size_t elementsIn(const Extents& shape) {
  return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
}

template <typename T>
void addPermutation(const std::string& name, const Extents& shape, const PerAxis<AxisIndex>& order,
                    const RasterSetting& setting = {}) {
  const auto make = [=](Buffer<T> dst, Buffer<const T> src) {
    const TensorView<const T> from = tensorView(src, shape);
    return permute(tensorView(dst, from.permuted(order).shape()), from, order);
  };
  addRaster<T>(name, elementsIn(shape), elementsIn(shape), make, setting);
}

template <typename T>
void addLayoutChange(const std::string& name, BatchShape shape, ChannelLayout from, ChannelLayout to,
                     std::size_t offset = 0) {
  const auto make = [=](Buffer<T> dst, Buffer<const T> src) {
    return changeLayout(batchView(dst, shape, to), batchView(src, shape, from));
  };
  addRaster<T>(name, to.elementsFor(shape), from.elementsFor(shape), make, {offset});
}

/// Less one pixel a side.
template <typename T>
void addCrop(const std::string& name, BatchShape shape, std::size_t offset = 0) {
  const Extents whole{shape.n, shape.c, shape.h, shape.w};
  const Extents inner{shape.n, shape.c, shape.h - 2, shape.w - 2};
  const auto make = [=](Buffer<T> dst, Buffer<const T> src) {
    return copyTensor(tensorView(dst, inner), tensorView(src, whole).sliced({2, 1, inner[2]}).sliced({3, 1, inner[3]}));
  };
  addRaster<T>(name, elementsIn(inner), elementsIn(whole), make, {offset});
}

template <typename T>
void addRotation(const std::string& name, Size size, Rotation rotation) {
  const Size result = rotation == Rotation::Half ? size : Size{size.height, size.width};
  const auto make = [=](Buffer<T> dst, Buffer<const T> src) {
    return rotate<T>(pitched(dst, {result.width * sizeof(T), result.height}),
                     pitched(src, {size.width * sizeof(T), size.height}), rotation);
  };
  addRaster<T>(name, size.width * size.height, size.width * size.height, make);
}

/// Square RGBA tiles from random places of an 8K image to random cells of another. Sources start at multiples of
/// `grid`.
void addTiles(const std::string& name, std::size_t count, std::size_t side, std::size_t grid, bool planned) {
  const std::size_t columns = k8K.width / side;
  std::mt19937_64 random;
  std::vector<std::size_t> cells(columns * (k8K.height / side));
  std::iota(cells.begin(), cells.end(), 0);
  std::ranges::shuffle(cells, random);
  std::vector<RectCopy> copies;
  for (const std::size_t cell : std::span(cells).first(count)) {
    const auto start = [&](std::size_t extent) { return random() % ((extent - side) / grid + 1) * grid; };
    copies.push_back({{start(k8K.width), start(k8K.height), side, side}, cell % columns * side, cell / columns * side});
  }
  constexpr Layout2D kImage{4 * k8K.width, k8K.height};
  const auto make = [=](Buffer<std::uint32_t> dst, Buffer<const std::uint32_t> src) {
    return copyRectangles<std::uint32_t>(pitched(dst, kImage), {pitched(src, kImage)}, copies);
  };
  const auto addPeer = [=](Workload& workload, Buffer<std::byte> dst, Buffer<std::byte> src) {
    if (name.starts_with("tiles")) {
      addPeerRectangles(workload, pitched(dst, kImage), pitched(src, kImage), 4, copies);
    }
  };
  addRaster<std::uint32_t>(name, k8K.width * k8K.height, k8K.width * k8K.height, make, {0, planned, addPeer});
}

/// Shapes next to those of the goals.
void addSweep() {
  using Layout = ChannelLayout;
  addTiles("sweep_tiles_any_x", 1024, 64, 1, true);
  addTiles("sweep_tiles_63", 1024, 63, 1, true);
  addPermutation<float>("sweep_transpose_f32_odd", {8191, 8193}, {1, 0});
  addPermutation<float>("sweep_transpose_f32_offset", {8192, 8192}, {1, 0}, {1});
  addPermutation<U8>("sweep_transpose_u8_odd", {4319, 7679}, {1, 0});
  addPermutation<U8>("sweep_transpose_u8_offset", {4320, 7680}, {1, 0}, {1});
  for (const auto& [suffix, shape, offset] : {std::tuple("c5", BatchShape{256, 5, 224, 224}, 0U),
                                              {"c17", {96, 17, 224, 224}, 0U},
                                              {"odd", {32, 63, 223, 223}, 0U},
                                              {"offset", {32, 64, 224, 224}, 1U}}) {
    addLayoutChange<Half>(std::string("sweep_nchw_to_nhwc_") + suffix, shape, Layout::NCHW, Layout::NHWC, offset);
    addLayoutChange<Half>(std::string("sweep_nhwc_to_nchw_") + suffix, shape, Layout::NHWC, Layout::NCHW, offset);
    addLayoutChange<Half>(std::string("sweep_pack_c4_") + suffix, shape, Layout::NCHW, Layout::NC4HW4, offset);
  }
  addPermutation<U8>("sweep_hwc_to_chw_u8_odd", {4319, 7679, 3}, {2, 0, 1});
  addPermutation<U8>("sweep_hwc_to_chw_u8_offset", {4320, 7680, 3}, {2, 0, 1}, {1});
  addPermutation<U8>("sweep_hwc_to_chw_u8_c5", {4320, 7680, 5}, {2, 0, 1});
  addPermutation<U8>("sweep_hwc_to_chw_u8_c17", {2160, 3840, 17}, {2, 0, 1});
  addPermutation<U8>("sweep_chw_to_hwc_u8", {3, 4320, 7680}, {1, 2, 0});
  addCrop<Half>("sweep_crop_f16_odd", {32, 63, 223, 223}, 1);
  addCrop<U8>("sweep_crop_u8", {32, 64, 224, 224});
  addRotation<std::uint32_t>("sweep_rotate_rgba_8k", k8K, Rotation::Clockwise90);
  addRotation<Rgb>("sweep_rotate_rgb_8k", k8K, Rotation::Clockwise90);
  addRotation<std::uint32_t>("sweep_half_turn_rgba_8k", k8K, Rotation::Half);
  addRotation<Rgb>("sweep_half_turn_rgb_8k", k8K, Rotation::Half);
  addRotation<U8>("sweep_half_turn_u8_8k", k8K, Rotation::Half);
}

}  // namespace

void addRasterCases() {
  using Layout = ChannelLayout;
  constexpr BatchShape kFeatures{32, 64, 224, 224};
  addTiles("tiles_planned", 1024, 64, 64, true);
  addTiles("tiles_once", 1024, 64, 64, false);
  addTiles("planning_10k", 10'000, 8, 8, false);
  addTiles("planning_100k", 100'000, 8, 8, false);
  addPermutation<float>("transpose_f32", {8192, 8192}, {1, 0});
  const auto transposeByPeer = [](Workload& workload, Buffer<std::byte> dst, Buffer<std::byte> src) {
    addPeerTranspose(workload, pitched(dst, {k8K.height, k8K.width}), pitched(src, {k8K.width, k8K.height}));
  };
  addPermutation<U8>("transpose_u8_8k", {k8K.height, k8K.width}, {1, 0}, {.addPeer = transposeByPeer});
  addLayoutChange<Half>("nchw_to_nhwc_f16", kFeatures, Layout::NCHW, Layout::NHWC);
  addLayoutChange<Half>("nhwc_to_nchw_f16", kFeatures, Layout::NHWC, Layout::NCHW);
  addPermutation<U8>("hwc_to_chw_u8_8k", {k8K.height, k8K.width, 3}, {2, 0, 1});
  addLayoutChange<Half>("pack_c4_f16", kFeatures, Layout::NCHW, Layout::NC4HW4);
  addCrop<Half>("crop_f16", kFeatures);
  if (!take(Device{}.info()).capabilities.gpu) {
    addPermutation<std::uint32_t>("cpu_transpose_rgba_4k", {k4K.height, k4K.width}, {1, 0});
  }
  addSweep();
}

}  // namespace ferry::bench
