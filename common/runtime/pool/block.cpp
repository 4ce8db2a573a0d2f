#include "runtime/pool/block.hpp"

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

PotentialValue<Address> allocateAddress(const BlockSpec& spec, int device) {
  switch (spec.kind) {
    case MemoryKind::Image:
      return backend::allocateImage(device, spec.image);
    case MemoryKind::Device:
      return backend::allocateDevice(device, spec.bytes);
    default:
      return backend::allocatePinned(device, spec.bytes, spec.flags);
  }
}

}  // namespace

PotentialValue<Block> allocateBlock(const BlockSpec& spec, int device) {
  FERRY_TRY_ASSIGN(const Address address, allocateAddress(spec, device));
  return Block{spec, address, device};
}

void freeBlock(const Block& block) {
  switch (block.spec.kind) {
    case MemoryKind::Image:
      backend::freeImage(block.device, block.address);
      break;
    case MemoryKind::Device:
      backend::freeDevice(block.device, block.address);
      break;
    default:
      backend::freePinned(block.device, block.address);
  }
}

BlockSpec inSizeClass(BlockSpec spec) {
  constexpr std::size_t kSmallestStep = 256;
  if (spec.kind != MemoryKind::Image) {
    spec.bytes = std::max(spec.bytes, roundUp(spec.bytes, std::max(kSmallestStep, std::bit_floor(spec.bytes) / 8)));
  }
  return spec;
}

}  // namespace ferry::inline FERRY_ABI::detail
