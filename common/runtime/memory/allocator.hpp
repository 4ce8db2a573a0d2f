#pragma once

#include <optional>
#include <string_view>

#include <ferry/detail/allocation_site.hpp>

#include "base/errors.hpp"
#include "runtime/pool/block.hpp"
#include "runtime/submit/encoder.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Allocates for the application: on a device, or in the order of a stream.
class Allocator {
 public:
  static PotentialValue<Allocator> open(const AllocationSite& site);

  int device() const { return device_; }
  PotentialValue<MemoryRef> allocate(const BlockSpec& spec, std::string_view name) const;

 private:
  int device_ = 0;
  std::optional<Encoder> encoder_;
};

/// One public allocation of a `type`, such as "Buffer": calls `allocate(const Allocator&)`, and names any failure.
template <typename Allocate>
auto allocateAt(const AllocationSite& site, std::string_view type, std::string_view name, const Allocate& allocate) {
  const PotentialValue<Allocator> allocator = Allocator::open(site);
  auto result = allocator.ok() ? allocate(allocator.value()) : allocator.status();
  if (!result.ok()) {
    result = named(fmt::format("{}::allocate{} '{}'", type, site.stream ? "Async" : "", name), result.status());
  }
  return result;
}

}  // namespace ferry::inline FERRY_ABI::detail
