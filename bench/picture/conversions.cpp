#include "peers.hpp"
#include "picture/pictures.hpp"

namespace ferry::bench {
namespace {

using enum PixelFormat;
using test::Picture;

struct Conversion {
  PixelFormat from;
  PixelFormat to;
  Size size = k8K;
  ColourMatrix matrix = ColourMatrix::BT709;
  ChromaFilter filter = ChromaFilter::Nearest;
  FrameStorage fromStorage = FrameStorage::Pitched;
  FrameStorage toStorage = FrameStorage::Pitched;
  /// In memory that is wrapped, with rows as long as they happen to be.
  bool packed = false;
};

Frame frameIn(Workload& workload, const FrameSpec& spec, FrameStorage storage, bool packed = false) {
  if (packed) {
    return take(Frame::wrap(spec, workload.randomBuffer(spec.packedBytes())));
  }
  return workload.keep(take(uniqueFrame(spec, "benchmark", storage)));
}

void convertFrames(Workload& workload, const Conversion& what) {
  const Picture source = randomPicture({what.from, what.size.width, what.size.height, {what.matrix}});
  const FrameSpec result{what.to, what.size.width, what.size.height, {what.matrix}};
  const std::size_t movedBytes = source.bytes.size() + result.packedBytes();
  for (std::size_t set = 0; set < setsFor(movedBytes); ++set) {
    const Frame src = frameIn(workload, source.spec, what.fromStorage, what.packed);
    const Frame dst = frameIn(workload, result, what.toStorage, what.packed);
    require(memcpyBlocking(src, take(ConstFrame::wrap(source.spec, source.bytes))));
    workload.ferry.calls.emplace_back(
        [=, on = workload.stream.borrow()] { require(convert(dst, src, on, what.filter)); });
    if (set == 0) {
      workload.ferry.calls.front()();
      checkConverted(dst, source, {what.filter, test::kNoOptions.bayer}, 431);
    }
    if (what.fromStorage == what.toStorage && what.filter == ChromaFilter::Nearest) {
      addPeerConversion(workload, dst, src);
    }
  }
  workload.limitByCopy(movedBytes);
}

}  // namespace

void addConversionCases() {
  const auto add = [](const char* name, const Conversion& what) {
    addCase(name, [what](Workload& workload) { convertFrames(workload, what); });
  };
  // NPP and libyuv have some of these only for BT.601.
  constexpr ColourMatrix k601 = ColourMatrix::BT601;
  add("nv12_to_rgba_8k", {NV12, RGBA});
  add("nv12_to_rgb_8k", {NV12, RGB});
  add("rgb_to_i420_8k", {RGB, I420, k8K, k601});
  add("yuy2_to_rgb_8k", {YUY2, RGB, k8K, k601});
  add("rgb_to_bgra_8k", {RGB, BGRA});
  add("bayer_to_rgba_8k", {BayerRGGB, RGBA});
  add("p010_to_rgba64_8k", {P010, RGBA64, k8K, ColourMatrix::BT2020});

  add("i422p10_to_bgra_8k", {I422P10, BGRA});
  add("nv12_to_i420_8k", {NV12, I420});
  add("rgba_to_gray_8k", {RGBA, Gray8});
  add("nv12_to_rgba_bilinear_8k", {.from = NV12, .to = RGBA, .filter = ChromaFilter::Bilinear});
  add("rgba_to_nv12_bilinear_8k", {.from = RGBA, .to = NV12, .filter = ChromaFilter::Bilinear});
  add("nv12_to_surface_8k", {.from = NV12, .to = RGBA, .toStorage = FrameStorage::Surfaces});
  add("surface_to_nv12_8k", {.from = RGBA, .to = NV12, .fromStorage = FrameStorage::Surfaces});
  add("nv12_to_rgb_odd_8k", {.from = NV12, .to = RGB, .size = {7679, 4319}, .packed = true});
  if (!take(Device{}.info()).capabilities.gpu) {
    add("cpu_nv12_to_rgba_4k", {NV12, RGBA, k4K, k601});
    add("cpu_rgba_to_nv12_4k", {RGBA, NV12, k4K, k601});
  }
}

}  // namespace ferry::bench
