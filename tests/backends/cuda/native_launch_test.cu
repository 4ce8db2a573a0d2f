#include <ferry/native.hpp>

#include "support/gate.hpp"

namespace ferry::test {
namespace {

__global__ void sampleBetweenTexels(float* out, cudaTextureObject_t texture) {
  out[threadIdx.x] = tex2D<float>(texture, static_cast<float>(threadIdx.x) + 1.0F, 0.5F);
}

__global__ void sampleDownwards(float* out, cudaTextureObject_t texture) {
  *out = texCubemap<float>(texture, 0, -1, 0);
}

__global__ void writeFirstTexel(cudaSurfaceObject_t surface, float value) { surf2Dwrite(value, surface, 0, 0); }

__global__ void copySlowly(int* out, const int* in) {
  for (int step = 0; step < 200; ++step) {
    __nanosleep(1'000'000);
  }
  *out = *static_cast<const volatile int*>(in);
}

TEST_CASE("a plain CUDA kernel takes Ferry's buffers, surfaces and streams") {
  REQUIRE_OK(useDefaultBackendDevice());
  const UniqueStream stream = take(UniqueStream::create());
  const auto out = upload(std::vector(3, 0.0F));
  Surface surface = take(Surface::allocate(3, 1, TexelFormat::R32F, "ramp"));
  CubemapSurface cubemap = take(CubemapSurface::allocate(4, TexelFormat::R32F, "sky"));
  REQUIRE_OK(memcpyBlocking(surface, std::array{0.0F, 10.0F, 30.0F}));
  REQUIRE_OK(fillAsync(cubemap.face(CubeFace::NegativeY), 7.0F, stream));
  writeFirstTexel<<<1, 1, 0, stream->get()>>>(surface.get().surface(), 2);
  sampleBetweenTexels<<<1, 2, 0, stream->get()>>>(out->get(), surface.get().texture());
  sampleDownwards<<<1, 1, 0, stream->get()>>>(out->createSubBuffer(2).get(), cubemap.get().texture());
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(download(out) == std::vector<float>{6, 20, 7});
}

TEST_CASE("release waits for native launches on Ferry's streams") {
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  const UniqueStream stream = take(UniqueStream::create());
  const cudaStream_t native = stream->get();
  const auto out = upload(std::vector{0});
  auto in = upload(std::vector{1});
  REQUIRE_OK(fillBlocking(out, 3));
  copySlowly<<<1, 1, 0, native>>>(out->get(), in->get());
  CHECK_FALSE(take(stream->query()));
  in.reset();
  const auto fresh = take(uniqueBuffer<int>(1, "fresh"));
  REQUIRE_OK(fillBlocking(fresh, 2, Stream::getDefault()));
  CHECK(download(out) == std::vector{1});
}

TEST_CASE("a blocking copy comes after work on streams that Ferry does not know") {
  cudaStream_t foreign = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&foreign, cudaStreamNonBlocking) == cudaSuccess);
  const auto out = upload(std::vector{0});
  const auto in = upload(std::vector{1});
  copySlowly<<<1, 1, 0, foreign>>>(out->get(), in->get());
  CHECK(download(out) == std::vector{1});
  CHECK(cudaStreamDestroy(foreign) == cudaSuccess);
}

}  // namespace
}  // namespace ferry::test
