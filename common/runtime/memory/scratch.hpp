#pragma once

#include <string_view>
#include <utility>

#include "base/layout/area.hpp"
#include "runtime/pool/block_pool.hpp"
#include "runtime/submit/encoder.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Pooled memory for the work that an encoder is given during this object's life. The stream's next call can have the
/// same block.
class Scratch {
 public:
  /// `name` completes "device memory for a".
  static PotentialValue<Scratch> allocate(Encoder& encoder, MemoryKind kind, std::size_t bytes, std::string_view name,
                                          FirstUse firstUse = FirstUse::OnStream);

  Scratch(Scratch&& other) noexcept : queue_(other.queue_), memory_(std::exchange(other.memory_, {})) {}
  Scratch& operator=(Scratch&&) = delete;
  ~Scratch();

  const MemoryRef& memory() const { return memory_; }
  /// Its first bytes as packed rows of that size.
  Area rows(const Layout2D& shape) const { return withLayout({memory_}, {shape.widthBytes, shape.height}); }

 private:
  Scratch(Queue& queue, const MemoryRef& memory) : queue_(&queue), memory_(memory) {}

  Queue* queue_;
  MemoryRef memory_;
};

}  // namespace ferry::inline FERRY_ABI::detail
