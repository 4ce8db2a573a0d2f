#pragma once

#include <cstring>
#include <span>

#include "copy/transfer.hpp"
#include "memory/scratch.hpp"
#include "stream/queue.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Uploads the bytes in stream order, without waiting. They are read at the call.
inline Status uploadTable(Queue& queue, const Area& table, std::span<const std::byte> bytes) {
  return withScratch(MemoryKind::Pinned, {bytes.size(), 1}, "table", queue, [&](const Area& pinned) {
    std::memcpy(pinned.memory.address.pointer(), bytes.data(), bytes.size());
    return enqueueTransfer(queue, {table, pinned});
  });
}

/// Calls `enqueue(const Area&)` with the bytes in pooled device memory, for a kernel's arguments that are too many to
/// pass.
template <typename Enqueue>
Status withTable(Queue& queue, std::span<const std::byte> bytes, const Enqueue& enqueue) {
  return withScratch(MemoryKind::Device, {bytes.size(), 1}, "table", queue, [&](const Area& table) {
    FERRY_TRY(uploadTable(queue, table, bytes));
    return enqueue(table);
  });
}

}  // namespace ferry::inline FERRY_ABI::detail
