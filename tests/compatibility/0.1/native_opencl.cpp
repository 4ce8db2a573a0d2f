// The OpenCL backend's <ferry/native.hpp>.

#include <ferry/native.hpp>

#include "check.hpp"

using namespace ferry;

namespace compatibility {
namespace {

/// It must come before anything else uses the device.
Status ferryTakesAContext() {
  FERRY_TRY_ASSIGN(cl_device_id id, nativeDevice());
  cl_context context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  FERRY_TRY_ASSIGN(const Device device, adoptContext(context));
  CHECK(nativeDevice(device).value() == id && nativeContext({}).value() == context);
  CHECK(clReleaseContext(context) == CL_SUCCESS);
  return {};
}

Status openClTakesFerrysObjects() {
  static_assert(!kHasDevicePointers);
  FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
  FERRY_TRY_ASSIGN(Surface surface, Surface::allocate(2, 1, TexelFormat::RGBA8, "pair"));
  const auto values = onDevice(countTo(4));
  FERRY_TRY(fillAsync(surface, 9, Stream::getDefault()));
  FERRY_TRY_ASSIGN(const Event filled, Stream::getDefault().recordEvent());

  const NativeStream queue = stream->get();
  const NativeSurface image = surface.get();
  const NativeBuffer<int> tail = values->createSubBuffer(1).get();
  const NativeEvent nativeEvent = filled.get();
  cl_event event = nativeEvent;
  const std::size_t origin[] = {0, 0, 0};
  const std::size_t region[] = {2, 1, 1};
  CHECK(clEnqueueCopyImageToBuffer(queue, image, tail.raw(), origin, region, tail.offsetBytes(), 1, &event, nullptr) ==
        CL_SUCCESS);
  CHECK(clFinish(queue.raw()) == CL_SUCCESS && onHost(values) == Ints{1, 9, 9, 4});
  CHECK(nativeEvent.raw() == event && Surface().get().raw() == nullptr);

  const NativeBuffer2D<std::byte> rows = pitched(values->createSubBuffer(1), {4, 2, 8}).get();
  CHECK(rows.raw() == tail.raw() && rows.offsetBytes() == tail.offsetBytes() && rows.pitchBytes() == 8);
  FERRY_TRY_ASSIGN(const CubemapSurface sky, CubemapSurface::allocate(2, TexelFormat::RGBA8, "sky"));
  CHECK(sky.get().raw() != nullptr);
  return {};
}

Status ferryTakesOpenClsObjects() {
  FERRY_TRY_ASSIGN(cl_context context, nativeContext());
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE2D;
  description.image_width = 2;
  description.image_height = 1;
  Ints zeros(4);
  cl_command_queue queue = clCreateCommandQueue(context, nativeDevice({}).value(), 0, nullptr);
  cl_event event = clCreateUserEvent(context, nullptr);
  cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, nullptr, nullptr);
  cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * sizeof(int), zeros.data(), nullptr);
  CHECK(clSetUserEventStatus(event, CL_COMPLETE) == CL_SUCCESS);
  {
    FERRY_TRY_ASSIGN(const Stream stream, adoptStream(queue));
    FERRY_TRY_ASSIGN(const Event ready, adoptEvent(event, {}));
    FERRY_TRY_ASSIGN(Surface surface, adoptImage(image, "mine", {}));
    FERRY_TRY_ASSIGN(const Buffer<int> middle, adoptBuffer<int>(memory, sizeof(int), 2, {}));
    FERRY_TRY_ASSIGN(const Buffer<const int> whole, adoptBuffer<const int>(memory));
    CHECK(stream.get().raw() == queue && surface.format() == TexelFormat::RGBA8);
    FERRY_TRY(stream.waitOnEvent(ready));
    FERRY_TRY(fillAsync(surface, 77, stream));
    FERRY_TRY(memcpyAsync(middle, surface, stream));
    CHECK(onHost<int>(whole, 4) == Ints{0, 77, 77, 0});
    FERRY_TRY(stream.destroy());
  }
  FERRY_TRY(MemoryPool::ofDevice().trim());
  CHECK(clReleaseMemObject(memory) == CL_SUCCESS && clReleaseMemObject(image) == CL_SUCCESS);
  CHECK(clReleaseEvent(event) == CL_SUCCESS && clReleaseCommandQueue(queue) == CL_SUCCESS);
  return {};
}

}  // namespace
}  // namespace compatibility

int main() {
  using namespace compatibility;
  return runAll({{CASE(ferryTakesAContext), CASE(openClTakesFerrysObjects), CASE(ferryTakesOpenClsObjects)}});
}
