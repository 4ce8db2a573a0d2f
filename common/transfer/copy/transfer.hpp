#pragma once

#include <optional>

#include "runtime/allocation/operands.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// A checked copy: two live areas of one width and height that share no byte.
struct Transfer {
  Area dst;
  Area src;
};

/// The one check under every copy.
PotentialValue<Transfer> checkTransfer(const Side& dst, const Side& src, std::optional<std::size_t> bytes = {});

/// Queues a transfer that is not empty by the fastest route.
Status enqueueTransfer(Encoder& encoder, Transfer transfer);

}  // namespace ferry::inline FERRY_ABI::detail
