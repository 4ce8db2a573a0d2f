#include <ferry/native.hpp>

#include "../../../backends/cuda/driver.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

TEST_CASE("an application's stream, event and array are adopted and left alive") {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc channels{16, 16, 0, 0, cudaChannelFormatKindUnsigned};
  REQUIRE(cudaStreamCreate(&stream) == cudaSuccess);
  REQUIRE(cudaEventCreate(&event) == cudaSuccess);
  REQUIRE(cudaMallocArray(&array, &channels, 5, 2, cudaArraySurfaceLoadStore) == cudaSuccess);
  {
    const UniqueStream adopted(take(adoptStream(stream)));
    Surface surface = take(adoptArray(array, "theirs"));
    CHECK(adopted->get().raw() == stream);
    CHECK(surface.format() == TexelFormat::RG16);
    delay(adopted);
    REQUIRE_OK(fillAsync(surface, 77, adopted));
    CHECK(cudaStreamWaitEvent(stream, take(adopted->recordEvent()).get(), 0) == cudaSuccess);
    CHECK(cudaEventRecord(event, stream) == cudaSuccess);
    REQUIRE_OK(take(adoptEvent(event)).synchronize());
    CHECK(cudaStreamQuery(stream) == cudaSuccess);
  }
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  std::vector<int> texels(10);
  CHECK(cudaMemcpy2DFromArray(texels.data(), 20, array, 0, 0, 20, 2, cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(texels == std::vector(10, 77));
  CHECK(cudaFreeArray(array) == cudaSuccess);
  CHECK(cudaEventDestroy(event) == cudaSuccess);
}

TEST_CASE("host and device pointers cannot be mistaken for each other") {
  const auto device = upload(std::vector{1, 2});
  const auto other = upload(std::vector{3, 4});
  std::vector<int> host(2);
  CHECK_REFUSED(memcpyBlocking(other, device->devicePtr()), "Buffer::wrap");
  CHECK_REFUSED(memsetToZeroBlocking(Buffer<int>::wrap(host.data(), 2)), "not memory that the device can reach");
}

TEST_CASE("the application's own page-locked memory is copied without waiting") {
  void* pinned = nullptr;
  REQUIRE(cudaMallocHost(&pinned, sizeof(int)) == cudaSuccess);
  const auto device = upload(std::vector{8});
  const UniqueStream stream = take(UniqueStream::create());
  Gate gate(stream);
  REQUIRE_OK(memcpyAsync(pinned, device, stream));
  CHECK(gate.isHolding());
  gate.open();
  REQUIRE_OK(stream->synchronize());
  CHECK(*static_cast<int*>(pinned) == 8);
  CHECK(cudaFreeHost(pinned) == cudaSuccess);
}

TEST_CASE("a thread's context is left as it was found") {
  const auto work = []() -> PotentialValue<bool> {
    FERRY_TRY_ASSIGN(const auto buffer, uniqueBuffer<int>(12345, "elsewhere"));
    FERRY_TRY(fillBlocking(buffer, 1));
    FERRY_TRY(memcpyBlocking(buffer, std::vector{1, 2, 3}));
    CUcontext context = nullptr;
    return backend::driver().getCurrentContext(&context) == CUDA_SUCCESS && context == nullptr;
  };
  CHECK(take(std::async(std::launch::async, work).get()));
}

TEST_CASE("running out of memory does not resurface in the application's calls") {
  const std::size_t all = take(Device{}.info()).totalMemoryBytes;
  CHECK_FAILS(uniqueBuffer<char>(all, "everything"), OutOfResources, "'everything'", "cudaMalloc");
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("stream priorities reach the driver") {
  std::vector<int> levels;
  for (const StreamPriority priority : {StreamPriority::Low, StreamPriority::Normal, StreamPriority::High}) {
    const UniqueStream stream = take(UniqueStream::create({.priority = priority}));
    CHECK(cudaStreamGetPriority(stream->get(), &levels.emplace_back()) == cudaSuccess);
  }
  CHECK(levels[0] > levels[1]);
  CHECK(levels[1] > levels[2]);
}

}  // namespace
}  // namespace ferry::test
