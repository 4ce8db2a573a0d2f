#include "copy/copy_batch.hpp"
#include "copy/copy_kernels.hpp"
#include "copy/host_copy.hpp"
#include "copy/staging.hpp"
#include "copy/transfer.hpp"
#include "memory/scratch.hpp"
#include "record/recorder.hpp"
#include "stream/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// In pieces, which take turns in one bounded relay.
Status copyThrough(MemoryKind kind, Queue& queue, const Transfer& transfer) {
  const Tiling pieces = Tiling::bySize(transfer.dst.layout, 32 * kMiB);
  const Layout2D largest{pieces[0].widthBytes, pieces[0].height};
  return withScratch(kind, largest, "copy in two steps", queue, [&](const Area& memory) {
    for (std::size_t index = 0; index < pieces.count(); ++index) {
      const Area relay = withLayout(memory, {pieces[index].widthBytes, pieces[index].height});
      FERRY_TRY(enqueueTransfer(queue, {relay, partOf(transfer.src, pieces[index])}));
      FERRY_TRY(enqueueTransfer(queue, {partOf(transfer.dst, pieces[index]), relay}));
    }
    return Status::OK();
  });
}

Status copyByOwnOrSharedKernel(Queue& queue, const Transfer& transfer) {
  Track* const track = queue.track();
  if (track == nullptr || !CopyBatch::takes(transfer)) {
    return copyByKernel(queue, transfer);
  }
  if (!track->joinBatch(transfer)) {
    FERRY_TRY(copyByKernel(queue, transfer));
    track->openBatch(transfer);
  }
  return Status::OK();
}

/// Both sides are on the queue's device.
Status copyWithinDevice(Queue& queue, const Transfer& transfer) {
  const auto& [dst, src] = transfer;
  const Area& image = isImage(dst) ? dst : src;
  const Area& other = isImage(dst) ? src : dst;
  if (!isImage(image) || backend::kernelsKeepBits(image.format)) {
    return backend::kernelCopiesFaster(dst, src) ? copyByOwnOrSharedKernel(queue, transfer) : queue.copy(dst, src);
  }
  const bool driverCan = isImage(other) || (isContiguous(other) && rowsAreAligned(other, image.format.bytes()));
  return driverCan ? queue.copy(dst, src) : copyThrough(MemoryKind::Device, queue, transfer);
}

Status copyOnOneDevice(Queue& queue, const Transfer& transfer) {
  const auto& [dst, src] = transfer;
  if (src.memory.kind == MemoryKind::Pageable) {
    return uploadStaged(queue, transfer);
  }
  if (dst.memory.kind == MemoryKind::Pageable) {
    return downloadStaged(queue, transfer);
  }
  return isOnDevice(dst) && isOnDevice(src) ? copyWithinDevice(queue, transfer) : queue.copy(dst, src);
}

}  // namespace

Status enqueueTransfer(Queue& queue, Transfer transfer) {
  FERRY_TRY(queue.noteUse(transfer.dst.memory));
  FERRY_TRY(queue.noteUse(transfer.src.memory));
  if (isContiguous(transfer.dst) && isContiguous(transfer.src)) {
    transfer = {asOneRow(transfer.dst), asOneRow(transfer.src)};
  }
  const Area& dst = transfer.dst;
  const Area& src = transfer.src;
  if (!isOnDevice(dst) && !isOnDevice(src)) {
    return queue.callback([transfer] { copyOnHost(transfer.dst, transfer.src); });
  }
  if (isOnDevice(dst) && isOnDevice(src) && dst.memory.device != src.memory.device) {
    // This works whether or not the devices can reach each other.
    return copyThrough(MemoryKind::Pinned, queue, transfer);
  }
  return onDeviceOf(isOnDevice(dst) ? dst : src, queue, [&](Queue& local) { return copyOnOneDevice(local, transfer); });
}

}  // namespace ferry::inline FERRY_ABI::detail
