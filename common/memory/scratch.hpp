#pragma once

#include <string_view>

#include "core/errors.hpp"
#include "memory/allocations.hpp"
#include "memory/area.hpp"
#include "stream/queue.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Calls `enqueue(const Area&)` with pooled memory for packed rows, which lasts until the work that it queues is done.
template <typename Enqueue>
Status withScratch(MemoryKind kind, const Layout2D& shape, std::string_view name, Queue& queue,
                   const Enqueue& enqueue) {
  constexpr std::size_t kSmallBytes = 256 * kKiB;
  const Layout2D packed{shape.widthBytes, shape.height};
  const BlockSpec spec{
      .kind = kind, .bytes = payloadBytes(packed), .fencesLazily = payloadBytes(packed) <= kSmallBytes};
  FERRY_TRY_ASSIGN(const MemoryRef memory,
                   named(kind == MemoryKind::Pinned ? "pinned memory for a" : "device memory for a", name,
                         allocate(spec, name, Device(queue.device()))));
  Status queued = queue.keep(memory);
  queued = queued.ok() ? enqueue(Area{memory, packed}) : queued;
  FERRY_TRY(release(memory));
  return queued;
}

}  // namespace ferry::inline FERRY_ABI::detail
