#pragma once

#include <optional>

#include "memory/operands.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Queue;

/// A checked copy: two live areas of one width and height that share no byte.
struct Transfer {
  Area dst;
  Area src;
};

/// The one check under every copy.
PotentialValue<Transfer> checkTransfer(const Side& dst, const Side& src, std::optional<std::size_t> bytes = {});

/// Queues a transfer that is not empty by the fastest route.
Status enqueueTransfer(Queue& queue, Transfer transfer);

}  // namespace ferry::inline FERRY_ABI::detail
