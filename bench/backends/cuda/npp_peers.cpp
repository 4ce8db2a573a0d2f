#include <nppi.h>

#include <array>

#include "backends/plane_pointers.hpp"
#include "npp_context.hpp"

namespace ferry::bench {

void addPeerConversion(Workload& workload, const Frame& dst, const Frame& src) {
  using enum PixelFormat;
  const PlanePointers to(dst);
  const PlanePointers from(src);
  const NppiSize size{static_cast<int>(dst.width()), static_cast<int>(dst.height())};
  const auto is = [&](PixelFormat source, PixelFormat result) {
    return src.format() == source && dst.format() == result && size.width % 2 == 0;
  };
  if (is(NV12, RGB)) {
    addNppPeer(workload, "nppiNV12ToRGB_709CSC", [=](NppStreamContext context) {
      return nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(from.starts.data(), from.pitches[0], to.starts[0], to.pitches[0], size,
                                               context);
    });
  } else if (is(RGB, I420)) {
    addNppPeer(workload, "nppiRGBToYCbCr420", [=](NppStreamContext context) {
      PlanePointers planes = to;
      return nppiRGBToYCbCr420_8u_C3P3R_Ctx(from.starts[0], from.pitches[0], planes.starts.data(),
                                            planes.pitches.data(), size, context);
    });
  } else if (is(YUY2, RGB)) {
    addNppPeer(workload, "nppiYCbCr422ToRGB", [=](NppStreamContext context) {
      return nppiYCbCr422ToRGB_8u_C2C3R_Ctx(from.starts[0], from.pitches[0], to.starts[0], to.pitches[0], size,
                                            context);
    });
  } else if (is(RGB, BGRA)) {
    addNppPeer(workload, "nppiSwapChannels C3C4R", [=](NppStreamContext context) {
      constexpr std::array kOrder{2, 1, 0, 3};
      return nppiSwapChannels_8u_C3C4R_Ctx(from.starts[0], from.pitches[0], to.starts[0], to.pitches[0], size,
                                           kOrder.data(), 255, context);
    });
  } else if (is(BayerRGGB, RGBA)) {
    addNppPeer(workload, "nppiCFAToRGBA", [=](NppStreamContext context) {
      return nppiCFAToRGBA_8u_C1AC4R_Ctx(from.starts[0], from.pitches[0], size, {0, 0, size.width, size.height},
                                         to.starts[0], to.pitches[0], NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, 255,
                                         context);
    });
  }
}

void addPeerResize(Workload& workload, const Frame& dst, const Frame& src, ResizeFilter filter) {
  const PixelFormatInfo& info = describe(src.format());
  const std::size_t channels = src.spec().planeLayout(0).widthBytes / src.width();
  const auto resizePlane =
      std::array{nppiResize_8u_C1R_Ctx, nppiResize_8u_C3R_Ctx, nppiResize_8u_C4R_Ctx}[(channels + 1) * 2 / 5];
  // NPP's averaging only shrinks.
  const int mode = filter == ResizeFilter::Area && dst.width() < src.width() ? NPPI_INTER_SUPER : NPPI_INTER_LINEAR;
  const auto sizeOf = [channels](const FrameSpec& spec, std::size_t plane) {
    const Layout2D rows = spec.planeLayout(plane);
    return NppiSize{static_cast<int>(rows.widthBytes / channels), static_cast<int>(rows.height)};
  };
  addNppPeer(
      workload, "nppiResize",
      [=, to = PlanePointers(dst), from = PlanePointers(src), planes = info.planeCount()](NppStreamContext context) {
        NppStatus status = NPP_SUCCESS;
        for (std::size_t plane = 0; plane < planes && status >= NPP_SUCCESS; ++plane) {
          const NppiSize in = sizeOf(src.spec(), plane);
          const NppiSize out = sizeOf(dst.spec(), plane);
          status = resizePlane(from.starts[plane], from.pitches[plane], in, {0, 0, in.width, in.height},
                               to.starts[plane], to.pitches[plane], out, {0, 0, out.width, out.height}, mode, context);
        }
        return status;
      });
}

void addPeerTranspose(Workload& workload, const Buffer2D& dst, const Buffer2D& src) {
  const NppiSize size{static_cast<int>(src.getWidth()), static_cast<int>(src.getHeight())};
  addNppPeer(workload, "nppiTranspose", [=](NppStreamContext context) {
    return nppiTranspose_8u_C1R_Ctx(src.devicePtr(), static_cast<int>(src.getPitch()), dst.devicePtr(),
                                    static_cast<int>(dst.getPitch()), size, context);
  });
}

}  // namespace ferry::bench
