#include <zimg.h>

#include "backends/plane_pointers.hpp"
#include "peers.hpp"

namespace ferry::bench {
namespace {

zimg_image_format zimgFormatOf(const Frame& frame) {
  zimg_image_format format;
  zimg_image_format_default(&format, ZIMG_API_VERSION);
  format.width = static_cast<unsigned>(frame.width());
  format.height = static_cast<unsigned>(frame.height());
  format.pixel_type = ZIMG_PIXEL_BYTE;
  format.subsample_w = format.subsample_h = 1;
  format.color_family = ZIMG_COLOR_YUV;
  return format;
}

template <typename Buffer>
Buffer zimgBufferOf(const Frame& frame) {
  const PlanePointers planes(frame);
  Buffer buffer{};
  buffer.version = ZIMG_API_VERSION;
  for (std::size_t plane = 0; plane < 3; ++plane) {
    buffer.plane[plane] = {planes.starts[plane], planes.pitches[plane], ZIMG_BUFFER_MAX};
  }
  return buffer;
}

void requireOfZimg(bool succeeded) {
  if (!succeeded) {
    throw std::runtime_error("zimg failed with " + std::to_string(zimg_get_last_error(nullptr, 0)));
  }
}

}  // namespace

void addZimgLanczos(Workload& workload, const Frame& dst, const Frame& src) {
  zimg_graph_builder_params parameters;
  zimg_graph_builder_params_default(&parameters, ZIMG_API_VERSION);
  parameters.resample_filter = parameters.resample_filter_uv = ZIMG_RESIZE_LANCZOS;
  parameters.cpu_type = ZIMG_CPU_AUTO_64B;
  const zimg_image_format from = zimgFormatOf(src);
  const zimg_image_format to = zimgFormatOf(dst);
  const std::shared_ptr<zimg_filter_graph> graph(zimg_filter_graph_build(&from, &to, &parameters),
                                                 zimg_filter_graph_free);
  std::size_t bytes = 0;
  requireOfZimg(graph && zimg_filter_graph_get_tmp_size(graph.get(), &bytes) == ZIMG_ERROR_SUCCESS);
  void* const scratch = workload.randomBuffer(bytes).devicePtr();
  workload.peer.name = "zimg";
  workload.peer.calls.emplace_back(
      [=, in = zimgBufferOf<zimg_image_buffer_const>(src), out = zimgBufferOf<zimg_image_buffer>(dst)] {
        requireOfZimg(zimg_filter_graph_process(graph.get(), &in, &out, scratch, nullptr, nullptr, nullptr, nullptr) ==
                      ZIMG_ERROR_SUCCESS);
      });
}

}  // namespace ferry::bench
