#include "transfer/copy/copy_batch.hpp"

#include <algorithm>

#include <ferry/launch.hpp>

#include "runtime/allocation/allocations.hpp"
#include "runtime/device/devices.hpp"
#include "transfer/copy/batch.kernel.h"
#include "transfer/copy/chunks.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Every copy of a batch starts as many items as its largest has, and they cost less than a launch up to here. On a GPU
/// that is 256 KiB in aligned rows.
std::int64_t maxItemsOn(int device) { return deviceInfo(device).capabilities.gpu ? 16384 : 256; }

Range itemsOf(const Transfer& transfer) {
  return chunkRange(transfer.dst.layout, alignmentOf(transfer.dst, transfer.src));
}

bool dependOnOrder(const Transfer& a, const Transfer& b) {
  return shareBytes(a.dst, b.dst) || shareBytes(a.dst, b.src) || shareBytes(a.src, b.dst);
}

/// The kernel reaches all its memory from the first copy's two sides. Memory that has addresses counts as one object.
bool useTheSameObjects(const Transfer& a, const Transfer& b) {
  return a.dst.memory.address.object == b.dst.memory.address.object &&
         a.src.memory.address.object == b.src.memory.address.object;
}

kernels::BatchedRows placeOf(const Area& area, const Area& first) {
  return {static_cast<std::int64_t>(area.memory.address.offset - first.memory.address.offset),
          static_cast<std::int64_t>(area.layout.pitchBytes)};
}

}  // namespace

bool CopyBatch::takes(const Transfer& transfer) {
  const auto isPooledBuffer = [](const Area& area) { return !isImage(area) && isPooled(area.memory); };
  const Range items = itemsOf(transfer);
  return items.x * items.y <= maxItemsOn(transfer.dst.memory.device) && isPooledBuffer(transfer.dst) &&
         isPooledBuffer(transfer.src);
}

bool CopyBatch::add(const Transfer& transfer) {
  if (transfers_.size() == kernels::MaxBatchedCopies || !useTheSameObjects(transfer, transfers_.front()) ||
      std::ranges::any_of(transfers_, [&](const Transfer& other) { return dependOnOrder(transfer, other); })) {
    return false;
  }
  transfers_.push_back(transfer);
  return true;
}

void CopyBatch::withLaunch(const std::function<void(const KernelCall&, const Range&)>& submit) const {
  const Transfer& first = transfers_.front();
  kernels::BatchedCopies batch{};
  std::int64_t mostItems = 0;
  for (std::size_t index = 0; index < transfers_.size(); ++index) {
    const auto& [dst, src] = transfers_[index];
    const Range items = itemsOf(transfers_[index]);
    batch.copies[index] = {placeOf(dst, first.dst), placeOf(src, first.src), static_cast<int>(dst.layout.widthBytes),
                           static_cast<int>(items.x), static_cast<int>(items.y)};
    mostItems = std::max(mostItems, items.x * items.y);
  }
  const Range range = Range(mostItems, transfers_.size()).grouped({128, 1});
  Launcher<kernels::copyBatch>::withCall([&](const KernelCall& call) { submit(call, range); }, first.dst, first.src,
                                         std::as_const(batch));
}

}  // namespace ferry::inline FERRY_ABI::detail
