// The CUDA backend's <ferry/native.hpp>.

#include <ferry/native.hpp>

#include "check.hpp"
#include "pointers.hpp"

using namespace ferry;

namespace compatibility {
namespace {

Status cudaTakesStreamsAndEvents() {
  FERRY_TRY(useDefaultBackendDevice());
  FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
  const auto bytes = onDevice(Bytes(3));
  FERRY_TRY(memsetAsync(bytes, 1, Stream::getDefault()));
  FERRY_TRY_ASSIGN(const Event filled, Stream::getDefault().recordEvent());

  const NativeStream nativeStream = stream->get();
  const NativeEvent nativeEvent = filled.get();
  CHECK(cudaStreamWaitEvent(nativeStream, nativeEvent, 0) == cudaSuccess);
  CHECK(cudaMemsetAsync(bytes->get(), 7, 2, nativeStream.raw()) == cudaSuccess);
  CHECK(cudaEventSynchronize(nativeEvent.raw()) == cudaSuccess);
  FERRY_TRY(stream->synchronize());
  CHECK(onHost(bytes) == Bytes{7, 7, 1});
  return {};
}

Status cudaTakesSurfaces() {
  FERRY_TRY(useDefaultBackendDevice());
  FERRY_TRY_ASSIGN(Surface surface, Surface::allocate(3, 2, TexelFormat::RGBA8, "picture"));
  FERRY_TRY(memcpyBlocking(surface, countTo(6)));
  const NativeSurface native = surface.get();
  const cudaTextureObject_t linear = native.texture();
  const cudaTextureObject_t nearest = native.nearestTexture();
  const cudaSurfaceObject_t writable = native.surface();
  CHECK(linear != 0 && nearest != 0 && writable != 0 && Surface().get().array() == nullptr);

  Ints texels(6);
  CHECK(cudaMemcpy2DFromArray(texels.data(), 12, native.array(), 0, 0, 12, 2, cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(texels == countTo(6));

  FERRY_TRY_ASSIGN(const CubemapSurface sky, CubemapSurface::allocate(4, TexelFormat::R32F, "sky"));
  CHECK(sky.get().texture() != 0);
  return {};
}

Status ferryTakesCudasObjects() {
  FERRY_TRY(useDefaultBackendDevice());
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  cudaArray_t array = nullptr;
  void* memory = nullptr;
  const cudaChannelFormatDesc channels{16, 16, 0, 0, cudaChannelFormatKindUnsigned};
  CHECK(cudaStreamCreate(&stream) == cudaSuccess && cudaEventCreate(&event) == cudaSuccess);
  CHECK(cudaMallocArray(&array, &channels, 5, 2, cudaArraySurfaceLoadStore) == cudaSuccess);
  CHECK(cudaMalloc(&memory, 10 * sizeof(int)) == cudaSuccess);
  {
    FERRY_TRY_ASSIGN(const Stream adopted, adoptStream(stream, {}));
    FERRY_TRY_ASSIGN(Surface surface, adoptArray(array, "mine", {}));
    const Buffer<int> buffer = Buffer<int>::wrap(static_cast<int*>(memory), 10);
    CHECK(adopted.get().raw() == stream && surface.format() == TexelFormat::RG16);
    FERRY_TRY(fillAsync(surface, 77, adopted));
    FERRY_TRY(memcpyAsync(buffer, surface, adopted));

    CHECK(cudaEventRecord(event, stream) == cudaSuccess);
    FERRY_TRY_ASSIGN(const Event copied, adoptEvent(event));
    FERRY_TRY(copied.synchronize());
    CHECK(onHost<int>(buffer, 10) == Ints(10, 77));
    FERRY_TRY(adopted.destroy());
  }
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
  FERRY_TRY(MemoryPool::ofDevice().trim());
  CHECK(cudaFreeArray(array) == cudaSuccess && cudaFree(memory) == cudaSuccess);
  CHECK(cudaEventDestroy(event) == cudaSuccess);
  return {};
}

}  // namespace
}  // namespace compatibility

int main() {
  using namespace compatibility;
  return runAll({{CASE(bufferPointers), CASE(rowPointers), CASE(cudaTakesStreamsAndEvents), CASE(cudaTakesSurfaces),
                  CASE(ferryTakesCudasObjects)}});
}
