#include "base/host/host_copy.hpp"
#include "runtime/memory/scratch.hpp"
#include "runtime/record/recorder.hpp"
#include "runtime/submit/submission.hpp"
#include "transfer/copy/copy_batch.hpp"
#include "transfer/copy/copy_kernels.hpp"
#include "transfer/copy/staging.hpp"
#include "transfer/copy/transfer.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// In pieces, which take turns in one bounded relay.
Status copyThrough(MemoryKind kind, Encoder& encoder, const Transfer& transfer) {
  const Tiling pieces = Tiling::bySize(transfer.dst.layout, 32 * kMiB);
  FERRY_TRY_ASSIGN(const Scratch scratch,
                   Scratch::allocate(encoder, kind, pieces[0].widthBytes * pieces[0].height, "copy in two steps"));
  for (std::size_t index = 0; index < pieces.count(); ++index) {
    const Area relay = scratch.rows({pieces[index].widthBytes, pieces[index].height});
    FERRY_TRY(enqueueTransfer(encoder, {relay, partOf(transfer.src, pieces[index])}));
    FERRY_TRY(enqueueTransfer(encoder, {partOf(transfer.dst, pieces[index]), relay}));
  }
  return Status::OK();
}

Status copyByOwnOrSharedKernel(Encoder& encoder, const Transfer& transfer) {
  RecordedStream* const recorded = encoder.recorded();
  if (recorded == nullptr || !CopyBatch::takes(transfer)) {
    return copyByKernel(encoder, transfer);
  }
  if (auto* const batch = std::any_cast<CopyBatch>(recorded->stateOfOpenStep());
      batch != nullptr && batch->add(transfer)) {
    batch->withLaunch(
        [&](const KernelCall& call, const Range& range) { recorded->replaceOpenStep(RecordedLaunch(call, range)); });
    return Status::OK();
  }
  FERRY_TRY(copyByKernel(encoder, transfer));
  recorded->openLastStep(CopyBatch(transfer));
  return Status::OK();
}

/// Both sides are on the stream's device.
Status copyWithinDevice(Encoder& encoder, const Transfer& transfer) {
  const auto& [dst, src] = transfer;
  const Area& image = isImage(dst) ? dst : src;
  const Area& other = isImage(dst) ? src : dst;
  if (!isImage(image) || backend::kernelsKeepBits(image.format)) {
    return backend::kernelCopiesFaster(dst, src) ? copyByOwnOrSharedKernel(encoder, transfer) : encoder.copy(dst, src);
  }
  const bool driverCan = isImage(other) || (isContiguous(other) && rowsAreAligned(other, image.format.bytes()));
  return driverCan ? encoder.copy(dst, src) : copyThrough(MemoryKind::Device, encoder, transfer);
}

Status copyOnOneDevice(Encoder& encoder, const Transfer& transfer) {
  const auto& [dst, src] = transfer;
  if (src.memory.kind == MemoryKind::Pageable) {
    return uploadStaged(encoder, transfer);
  }
  if (dst.memory.kind == MemoryKind::Pageable) {
    return downloadStaged(encoder, transfer);
  }
  return isOnDevice(dst) && isOnDevice(src) ? copyWithinDevice(encoder, transfer) : encoder.copy(dst, src);
}

}  // namespace

Status enqueueTransfer(Encoder& encoder, Transfer transfer) {
  FERRY_TRY(encoder.noteUse(transfer.dst.memory));
  FERRY_TRY(encoder.noteUse(transfer.src.memory));
  if (isContiguous(transfer.dst) && isContiguous(transfer.src)) {
    transfer = {asOneRow(transfer.dst), asOneRow(transfer.src)};
  }
  const Area& dst = transfer.dst;
  const Area& src = transfer.src;
  if (!isOnDevice(dst) && !isOnDevice(src)) {
    return encoder.callback([transfer] { copyOnHost(transfer.dst, transfer.src); });
  }
  if (isOnDevice(dst) && isOnDevice(src) && dst.memory.device != src.memory.device) {
    // This works whether or not the devices can reach each other.
    return copyThrough(MemoryKind::Pinned, encoder, transfer);
  }
  return onDeviceOf(isOnDevice(dst) ? dst : src, encoder,
                    [&](Encoder& local) { return copyOnOneDevice(local, transfer); });
}

}  // namespace ferry::inline FERRY_ABI::detail
