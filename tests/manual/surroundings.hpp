#pragma once

// What each page of the manual takes for granted. It is compiled, and never linked.

#include <unistd.h>

#include <iostream>
#include <vector>

#include <ferry/ferry.hpp>
#include <ferry/native.hpp>
#include <ferry/opengl.hpp>

using Bytes = ferry::Buffer<std::uint8_t>;
extern ferry::Stream stream;

namespace blending_page {
extern ferry::Frame branded, decoded, front, logo, feather;
extern ferry::UniqueBuffer<float> detections;
extern ferry::UniqueBuffer<std::int32_t> found;
extern ferry::PictureMapping mapping;
}  // namespace blending_page

namespace copies_page {
extern Bytes buffer;
extern std::vector<std::uint8_t> pixels, decoded;
extern ferry::Surface surface;
extern ferry::UniqueBuffer2D wall, tile, luma;
}  // namespace copies_page

namespace debugging_page {
extern Bytes image, copy;
extern ferry::Stream early, late;
}  // namespace debugging_page

#ifdef WITH_FFMPEG
#include <ferry/ffmpeg.hpp>

namespace ffmpeg_page {
extern AVCodecContext *decoder, *encoder;
extern AVFrame* decoded;
extern AVStream* video;
extern ferry::Frame small;
extern std::int64_t number;
extern std::shared_ptr<std::vector<std::byte>> capture;
}  // namespace ffmpeg_page
#endif

namespace filters_page {
extern ferry::Frame decoded, overlap, soft, slopes, depth;
extern std::vector<ferry::Frame> levels;
}  // namespace filters_page

namespace flow_page {
extern ferry::Frame first, second, aligned, decoded;
extern ferry::FlowSession session;
extern ferry::Field<ferry::FlowVector> flow;
extern ferry::Stream decoding, working;
}  // namespace flow_page

namespace frames_page {
extern Bytes buffer;
extern ferry::Frame encoded, rendered, sensor;
}  // namespace frames_page

namespace geometry_page {
extern ferry::Frame small, decoded, front;
extern ferry::Buffer<float> crops;
extern ferry::TensorSpec spec;
}  // namespace geometry_page

namespace hdr_page {
extern ferry::Frame encoded, decoded;
}  // namespace hdr_page

namespace interop_page {
extern struct VulkanIds {
  std::uint8_t deviceUUID[16];
} vulkanIds;
extern int fd, socket;
extern std::size_t allocationSize, chromaOffset;
extern std::uint64_t frameNumber, timeStamp;
extern ferry::ExternalMemory memory;
extern ferry::ExternalSemaphore finished;
extern ferry::Frame picture, frame, captured;
extern DLManagedTensorVersioned* managed;
extern ferry::Buffer<float> batch;
extern ferry::DLPackStream consumer;
}  // namespace interop_page

#ifdef __CUDACC__
namespace kernels_page {
__global__ void myKernel(float* values, cudaTextureObject_t texture);
extern dim3 grid, block;
extern ferry::Buffer<float> buffer;
extern ferry::Surface surface;
}  // namespace kernels_page
#endif

namespace memory_page {
extern std::size_t n;
ferry::Status work();
}  // namespace memory_page

namespace opengl_page {
extern ferry::GLName texture;
extern ferry::Frame decoded;
}  // namespace opengl_page

namespace pipelines_page {
extern ferry::Frame uploaded, pinned, picture;
extern std::vector<ferry::Frame> in, raw, done, out;
extern ferry::UniqueStream copying, working;
extern struct Camera {
  bool read(const ferry::Frame& frame);
} camera;
extern struct Screen {
  ferry::Status show(const ferry::Frame& frame);
} screen;
}  // namespace pipelines_page

namespace raster_page {
extern ferry::Buffer2D portrait, landscape, atlas, camera;
extern Bytes interleaved, planar, packed, result, volume, nextPlanar, nextFrame;
extern ferry::TensorView<std::uint8_t> pixels, planes;
}  // namespace raster_page

namespace scaling_page {
extern ferry::Frame small, decoded, front, back;
extern ferry::UniqueBuffer<float> detections, crops;
extern ferry::UniqueBuffer<std::int32_t> found;
extern ferry::PictureMapping mapping;
extern ferry::TensorSpec spec;
}  // namespace scaling_page

namespace tuning_page {
extern std::string path;
extern ferry::Range range;
extern ferry::Buffer2D dst;
extern ferry::Surface src;
void warn(const std::string& message);
ferry::Status processFrame();
}  // namespace tuning_page
