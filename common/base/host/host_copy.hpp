#pragma once

#include <ferry/detail/memory_ref.hpp>

// Copies between areas of one size in the process's address space, done by the host, now.
namespace ferry::inline FERRY_ABI::detail {

void copyOnThisThread(const Area& dst, const Area& src);
/// Shares a large copy among the cores.
void copyOnHost(const Area& dst, const Area& src);

}  // namespace ferry::inline FERRY_ABI::detail
