#pragma once

#include <ferry/backend/config.hpp>

/// Marks what the shared library exports.
#define FERRY_API [[gnu::visibility("default")]]

// Every name lives in an inline namespace named after the backend, so mixing two backends is a link error.
// Declaring the nested namespaces here lets all later code open them by their short names.
namespace ferry::inline FERRY_ABI {
namespace backend {}
namespace detail {}
namespace kernels {}
}  // namespace ferry::inline FERRY_ABI
