#include "runtime/memory/scratch.hpp"

#include "base/errors.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {

PotentialValue<Scratch> Scratch::allocate(Encoder& encoder, MemoryKind kind, std::size_t bytes, std::string_view name,
                                          FirstUse firstUse) {
  const StreamOrder order{&encoder.queue(), encoder.isLive() ? firstUse : FirstUse::Elsewhere};
  FERRY_TRY_ASSIGN(const MemoryRef memory,
                   named(kind == MemoryKind::Pinned ? "pinned memory for a" : "device memory for a", name,
                         detail::allocate({kind, bytes}, name, encoder.device(), order)));
  Scratch scratch(encoder.queue(), memory);
  FERRY_TRY(encoder.keep(memory));
  return scratch;
}

Scratch::~Scratch() {
  if (memory_.claim == Claim::Allocation) {
    static_cast<void>(releaseAfter(queue_, memory_));
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
