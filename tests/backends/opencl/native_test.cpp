#include <ferry/native.hpp>

#include "../../../backends/opencl/driver.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

TEST_CASE("plain OpenCL calls take Ferry's views, surfaces, streams and events") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto values = upload(std::vector{1, 2, 3, 4});
  Surface surface = take(Surface::allocate(2, 1, TexelFormat::RGBA8, "pair"));
  delay(Stream::getDefault());
  REQUIRE_OK(fillAsync(surface, 9, Stream::getDefault()));
  const Event filled = take(Stream::getDefault().recordEvent());

  const auto view = values->createSubBuffer(1).get();
  const std::array<std::size_t, 3> origin{0, 0, 0};
  const std::array<std::size_t, 3> region{2, 1, 1};
  cl_event event = filled.get();
  CHECK(clEnqueueCopyImageToBuffer(stream->get(), surface.get(), view.raw(), origin.data(), region.data(),
                                   view.offsetBytes(), 1, &event, nullptr) == CL_SUCCESS);
  CHECK(download(values) == std::vector{1, 9, 9, 4});
}

TEST_CASE("a queue may be adopted anew for each piece of work") {
  const auto queue = take(FERRY_CL_CREATE(clCreateCommandQueue, take(nativeContext()), take(nativeDevice()), 0U));
  const auto values = upload(std::vector{0, 0});
  for (int turn = 1; turn <= 3; ++turn) {
    const UniqueStream stream(take(adoptStream(queue.get())));
    REQUIRE_OK(fillAsync(values, turn, stream));
  }
  CHECK(download(values) == std::vector{3, 3});
}

TEST_CASE("an application's queue, event and image are adopted and left alive") {
  cl_context context = take(nativeContext());
  const auto queue = take(FERRY_CL_CREATE(clCreateCommandQueue, context, take(nativeDevice()), 0U));
  const auto event = take(FERRY_CL_CREATE(clCreateUserEvent, context));
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc description = backend::describeImage(5, 2);
  const auto image = take(FERRY_CL_CREATE(clCreateImage, context, 0U, &format, &description, nullptr));
  {
    const UniqueStream stream(take(adoptStream(queue.get())));
    Surface surface = take(adoptImage(image.get(), "theirs"));
    CHECK(surface.format() == TexelFormat::RGBA8);
    REQUIRE_OK(stream->waitOnEvent(take(adoptEvent(event.get()))));
    REQUIRE_OK(fillAsync(surface, 77, stream));
    CHECK_FALSE(take(stream->query()));
    CHECK(clSetUserEventStatus(event.get(), CL_COMPLETE) == CL_SUCCESS);
  }
  REQUIRE_OK(Device{}.synchronize());
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  std::vector<int> texels(10);
  CHECK(clEnqueueReadImage(queue.get(), image.get(), CL_TRUE, std::array<std::size_t, 3>{}.data(),
                           std::array<std::size_t, 3>{5, 2, 1}.data(), 0, 0, texels.data(), 0, nullptr,
                           nullptr) == CL_SUCCESS);
  CHECK(texels == std::vector(10, 77));
  CHECK_REFUSED(adoptBuffer<int>(image.get()), "not a buffer");
}

TEST_CASE("an adopted buffer is checked like any other") {
  const std::size_t half = take(Device{}.info()).limits.bufferAlignmentBytes;
  const auto memory = take(FERRY_CL_CREATE(clCreateBuffer, take(nativeContext()), 0U, 2 * half, nullptr));
  const cl_buffer_region region{half, half};
  const auto part = take(FERRY_CL_CREATE(clCreateSubBuffer, memory.get(), 0U,
                                         cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region));
  const Buffer<std::uint8_t> whole = take(adoptBuffer<std::uint8_t>(memory.get()));
  const Buffer<std::uint8_t> tail = take(adoptBuffer<std::uint8_t>(part.get(), 3, 2));
  REQUIRE_OK(memsetToZeroBlocking(whole));
  REQUIRE_OK(memsetBlocking(tail, 8));
  REQUIRE_BYTES(download(whole.createSubBuffer(half + 2, 4), 4), Bytes{0, 8, 8, 0});

  CHECK_REFUSED(memcpyBlocking(tail, whole.createSubBuffer(half + 2, 2)), "overlap");
  CHECK_REFUSED(adoptBuffer<int>(part.get(), 0, half), "do not fit");
  CHECK_REFUSED(adoptBuffer<int>(part.get(), 2), "alignment");
  alignas(16) std::array<int, 4> host{};
  const auto askew =
      take(FERRY_CL_CREATE(clCreateBuffer, take(nativeContext()), cl_mem_flags{CL_MEM_USE_HOST_PTR}, 8U, &host[1]));
  CHECK_REFUSED(adoptBuffer<int>(askew.get()), "host pointer");
  const auto readOnly =
      take(FERRY_CL_CREATE(clCreateBuffer, take(nativeContext()), cl_mem_flags{CL_MEM_READ_ONLY}, 8U, nullptr));
  CHECK_REFUSED(adoptBuffer<int>(readOnly.get()), "read-only");
  REQUIRE_OK(adoptBuffer<const int>(readOnly.get()));
  CHECK_REFUSED(adoptBuffer<int>(nullptr), "null");
  CHECK_REFUSED(adoptImage(memory.get(), "flat"), "not a 2D image");
  CHECK_REFUSED(whole.release(), "belongs to whoever allocated it");
}

}  // namespace
}  // namespace ferry::test
