// A program of its own, since it needs no device: what Ferry hands to CUDA for each kind of handle, and what it makes
// of its errors.

#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include "driver.hpp"
#include "external_descriptors.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

TEST_CASE("an NvSciBuf goes as its object, and a descriptor as its duplicate") {
  const int object = 0;
  const cudaExternalMemoryHandleDesc buffer = describeMemory({MemoryHandleType::NvSciBuf, -1, &object, 4096}, -1);
  CHECK(buffer.type == cudaExternalMemoryHandleTypeNvSciBuf);
  CHECK(buffer.handle.nvSciBufObject == &object);
  CHECK(buffer.size == 4096);
  CHECK(buffer.flags == 0);
  const cudaExternalMemoryHandleDesc opaque = describeMemory({MemoryHandleType::OpaqueFd, 3, nullptr, 64, true}, 9);
  CHECK(opaque.type == cudaExternalMemoryHandleTypeOpaqueFd);
  CHECK(opaque.handle.fd == 9);
  CHECK(opaque.flags == cudaExternalMemoryDedicated);
}

TEST_CASE("a tiled plane is one level, with its own offset and channels") {
  const cudaExternalMemoryMipmappedArrayDesc chroma = describeImage({960, 540, TexelFormat::RG8}, {0x220000, true});
  CHECK(chroma.offset == 0x220000);
  CHECK(std::array{chroma.formatDesc.x, chroma.formatDesc.y, chroma.formatDesc.z, chroma.formatDesc.w} ==
        std::array{8, 8, 0, 0});
  CHECK(chroma.formatDesc.f == cudaChannelFormatKindUnsigned);
  CHECK(std::array{chroma.extent.width, chroma.extent.height, chroma.extent.depth} ==
        std::array<std::size_t, 3>{960, 540, 0});
  CHECK(chroma.numLevels == 1);
  CHECK(chroma.flags == (cudaArraySurfaceLoadStore | cudaArrayColorAttachment));
}

TEST_CASE("an NvSciSync goes as its object and its fences, and a timeline as its values") {
  int object = 0;
  const cudaExternalSemaphoreHandleDesc sync = describeSemaphore({SemaphoreHandleType::NvSciSync, -1, &object}, -1);
  CHECK(sync.type == cudaExternalSemaphoreHandleTypeNvSciSync);
  CHECK(sync.handle.nvSciSyncObj == &object);
  CHECK(describeSemaphore({SemaphoreHandleType::BinaryFd, 3}, 9).type == cudaExternalSemaphoreHandleTypeOpaqueFd);
  CHECK(describeSemaphore({SemaphoreHandleType::TimelineFd, 3}, 9).type ==
        cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd);

  int fence = 0;
  const auto wait = describePoint<cudaExternalSemaphoreWaitParams>({0, {&fence}});
  const auto signal = describePoint<cudaExternalSemaphoreSignalParams>({0, {&fence}});
  CHECK(wait.params.nvSciSync.fence == &fence);
  CHECK(signal.params.nvSciSync.fence == &fence);
  // Without flags, CUDA also makes NvSciBuf memory coherent.
  CHECK((wait.flags | signal.flags) == 0);
  CHECK(describePoint<cudaExternalSemaphoreSignalParams>({1ULL << 40U}).params.fence.value == 1ULL << 40U);
}

TEST_CASE("the errors that outlast their call say that the context is lost") {
  for (const cudaError_t sticky :
       {cudaErrorIllegalAddress, cudaErrorLaunchFailure, cudaErrorLaunchTimeout, cudaErrorAssert,
        cudaErrorMisalignedAddress, cudaErrorIllegalInstruction, cudaErrorECCUncorrectable}) {
    CHECK(check(sticky, "call").getType() == ErrType::DeviceLost);
    CHECK(check(sticky, "call").getErrorMessage().starts_with("the context is lost"));
  }
  CHECK(check(cudaErrorLaunchOutOfResources, "call").getType() == ErrType::RuntimeError);
  CHECK(check(cudaErrorMemoryAllocation, "call").getType() == ErrType::OutOfResources);
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::backend
