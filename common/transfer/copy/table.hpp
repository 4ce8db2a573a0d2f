#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "runtime/memory/scratch.hpp"
#include "transfer/copy/transfer.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Calls `enqueue(const Area&)` with the bytes in device memory, for a kernel's arguments that are too many to pass.
/// They are read at the call, and uploaded in stream order.
template <typename Enqueue>
Status withTable(Encoder& encoder, std::span<const std::byte> bytes, const Enqueue& enqueue) {
  FERRY_TRY_ASSIGN(const Scratch table, Scratch::allocate(encoder, MemoryKind::Device, bytes.size(), "table"));
  FERRY_TRY_ASSIGN(const Scratch pinned,
                   Scratch::allocate(encoder, MemoryKind::Pinned, bytes.size(), "table", FirstUse::Elsewhere));
  std::memcpy(pinned.memory().address.pointer(), bytes.data(), bytes.size());
  FERRY_TRY(enqueueTransfer(encoder, {asRow(table.memory()), asRow(pinned.memory())}));
  return enqueue(asRow(table.memory()));
}

/// The same for two in one upload: `enqueue(const Area&, const Area&)`. The first keeps the second aligned.
template <typename Enqueue>
Status withTables(Encoder& encoder, std::span<const std::byte> first, std::span<const std::byte> second,
                  const Enqueue& enqueue) {
  std::vector<std::byte> bytes(first.size() + second.size());
  std::ranges::copy(second, std::ranges::copy(first, bytes.begin()).out);
  return withTable(encoder, bytes, [&](const Area& table) {
    return enqueue(table, asRow(subRange(table.memory, first.size(), second.size(), {1})));
  });
}

}  // namespace ferry::inline FERRY_ABI::detail
