#pragma once

#include <cstddef>
#include <tuple>

#include "runtime/seam/core.hpp"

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

/// One allocation of the driver's.
struct Block {
  BlockSpec spec{};
  Address address{};
  int device = 0;
};

PotentialValue<Block> allocateBlock(const BlockSpec& spec, int device);
void freeBlock(const Block& block);

/// The spec rounded up to a size class, by at most an eighth, so that nearby sizes share blocks.
BlockSpec inSizeClass(BlockSpec spec);

}  // namespace ferry::inline FERRY_ABI::detail
