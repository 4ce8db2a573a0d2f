#pragma once

#include <string_view>

#include <ferry/detail/kernel_call.hpp>

namespace ferry::detail {

class Queue;

/// Chooses a group shape if the range has none, and queues the call. The range is not empty.
Status enqueueChecked(Queue& queue, const KernelCall& call, Range range);

/// The unqualified name in the compiler's text for a template argument, such as "... [with auto F = a::blur]".
std::string_view nameIn(std::string_view decoratedName);

}  // namespace ferry::detail
