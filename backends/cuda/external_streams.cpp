// Ordering against other people's work: their semaphores, and DLPack's streams.

#include "external_descriptors.hpp"
#include "interop/dlpack_abi.hpp"
#include "interop/handles.hpp"
#include "runtime/seam/dlpack.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct SemaphoreObject {
  cudaExternalSemaphore_t native;
  int device;
};

PotentialValue<SemaphoreObject*> importSemaphore(int device, const SemaphoreHandle& handle) {
  FERRY_ON_DEVICE(device);
  FERRY_TRY_ASSIGN(detail::Descriptor copy, detail::duplicateFor(handle));
  const cudaExternalSemaphoreHandleDesc description = describeSemaphore(handle, copy.get());
  cudaExternalSemaphore_t native = nullptr;
  FERRY_TRY(FERRY_CUDA(cudaImportExternalSemaphore, &native, &description));
  copy.release();
  return new SemaphoreObject{native, device};
}

void destroySemaphore(SemaphoreObject* semaphore) {
  const DeviceScope scope(semaphore->device);
  static_cast<void>(FERRY_CUDA(cudaDestroyExternalSemaphore, semaphore->native));
  delete semaphore;
}

Status enqueueWait(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& point) {
  FERRY_ON_STREAM(stream);
  const auto parameters = describePoint<cudaExternalSemaphoreWaitParams>(point);
  return FERRY_CUDA(cudaWaitExternalSemaphoresAsync, &semaphore->native, &parameters, 1, stream->native);
}

Status enqueueSignal(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& point) {
  FERRY_ON_STREAM(stream);
  const auto parameters = describePoint<cudaExternalSemaphoreSignalParams>(point);
  return FERRY_CUDA(cudaSignalExternalSemaphoresAsync, &semaphore->native, &parameters, 1, stream->native);
}

std::int32_t dlpackDeviceType() { return detail::dlpack::Cuda; }

// DLPack's 1 and 2 are the values of cudaStreamLegacy and cudaStreamPerThread, and it forbids 0.

DLPackStream dlpackStreamOf(StreamObject* stream) {
  return static_cast<std::int64_t>(Address::of(stream->native != nullptr ? stream->native : cudaStreamLegacy).offset);
}

Status orderDLPackStream(DLPackStream consumer, EventObject* after) {
  FERRY_ON_DEVICE(after->device);
  auto* const stream =
      consumer ? Address{nullptr, static_cast<std::uintptr_t>(*consumer)}.pointer<CUstream_st>() : cudaStreamLegacy;
  return FERRY_CUDA(cudaStreamWaitEvent, stream, after->native, 0);
}

}  // namespace ferry::inline FERRY_ABI::backend
