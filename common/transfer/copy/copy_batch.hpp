#pragma once

#include <functional>
#include <vector>

#include <ferry/detail/kernel_call.hpp>

#include "transfer/copy/transfer.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Small copies within a device, none of which writes what another uses, so that one launch can do them all. Such a
/// copy takes less time than starting a kernel does, even in a graph.
class CopyBatch {
 public:
  /// Only the pools' memory is taken: other memory may be mapped twice, which would hide an overlap.
  static bool takes(const Transfer& transfer);

  explicit CopyBatch(const Transfer& first) : transfers_{first} {}

  /// False if it is full, or the transfer cannot run beside the others.
  bool add(const Transfer& transfer);

  /// Hands `submit` the launch, which lives only until `submit` returns. Its arguments name only the first copy's
  /// memory.
  void withLaunch(const std::function<void(const KernelCall&, const Range&)>& submit) const;

 private:
  std::vector<Transfer> transfers_;
};

}  // namespace ferry::inline FERRY_ABI::detail
