#include "copy/copy_kernels.hpp"
#include "copy/host_copy.hpp"
#include "copy/staging.hpp"
#include "copy/transfer.hpp"
#include "memory/allocations.hpp"
#include "stream/submission.hpp"

namespace ferry::detail {
namespace {

/// Through pinned memory, which works whether or not the devices can reach each other.
Status copyBetweenDevices(Queue& queue, const Transfer& transfer) {
  const Layout2D packed{transfer.dst.layout.widthBytes, transfer.dst.layout.height};
  FERRY_TRY_ASSIGN(const MemoryRef memory, allocate({.kind = MemoryKind::Pinned, .bytes = payloadBytes(packed)},
                                                    "copy between devices", Device(queue.device())));
  const Area relay{memory, packed};
  Status status = enqueueTransfer(queue, {relay, transfer.src});
  if (status.ok()) {
    status = enqueueTransfer(queue, {transfer.dst, relay});
  }
  FERRY_TRY(release(memory));
  return status;
}

Status copyOnOneDevice(Queue& queue, const Transfer& transfer) {
  const auto& [dst, src] = transfer;
  if (src.memory.kind == MemoryKind::Pageable) {
    return uploadStaged(queue, transfer);
  }
  if (dst.memory.kind == MemoryKind::Pageable) {
    return downloadStaged(queue, transfer);
  }
  if (isOnDevice(dst) && isOnDevice(src) && backend::kernelCopiesFaster(dst, src)) {
    return copyByKernel(queue, transfer);
  }
  return queue.copy(dst, src);
}

}  // namespace

Status enqueueTransfer(Queue& queue, Transfer transfer) {
  if (isContiguous(transfer.dst) && isContiguous(transfer.src)) {
    transfer = {asOneRow(transfer.dst), asOneRow(transfer.src)};
  }
  const Area& dst = transfer.dst;
  const Area& src = transfer.src;
  if (!isOnDevice(dst) && !isOnDevice(src)) {
    return queue.callback([transfer] { copyOnHost(transfer.dst, transfer.src); });
  }
  if (isOnDevice(dst) && isOnDevice(src) && dst.memory.device != src.memory.device) {
    return copyBetweenDevices(queue, transfer);
  }
  return onDeviceOf(isOnDevice(dst) ? dst : src, queue, [&](Queue& local) { return copyOnOneDevice(local, transfer); });
}

}  // namespace ferry::detail
