#pragma once

#include <cstddef>
#include <tuple>

#include "runtime/stream/queue.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// What to ask of the driver. Blocks with equal specs are interchangeable.
struct BlockSpec {
  MemoryKind kind = MemoryKind::Device;
  std::size_t bytes = 0;
  HostAlloc flags = HostAlloc::Default;
  backend::ImageShape image{};

  auto key() const {
    return std::tuple(bytes, kind, flags, image.width, image.format.type, image.format.channels, image.cubemap);
  }
  bool operator<(const BlockSpec& other) const { return key() < other.key(); }
};

/// For plain allocations and releases, in place of a stream.
inline constexpr Queue::Number kAnyStream{};

/// One allocation of the driver's.
struct Block {
  BlockSpec spec{};
  Address address{};
  int device = 0;
  /// Of its latest use.
  Queue::Number allocatedOn = kAnyStream;
};

PotentialValue<Block> allocateBlock(const BlockSpec& spec, int device);
void freeBlock(const Block& block);

/// The spec rounded up to a size class, by at most an eighth, so that nearby sizes share blocks.
BlockSpec inSizeClass(BlockSpec spec);

}  // namespace ferry::inline FERRY_ABI::detail
