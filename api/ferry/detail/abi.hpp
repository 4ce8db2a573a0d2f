#pragma once

#include <ferry/backend/config.hpp>

/// Marks what the shared library exports.
#define FERRY_API [[gnu::visibility("default")]]

// Every name lives in an inline namespace named after the backend, so mixing two backends is a link error.
// The nested ones are always opened through it: for `namespace ferry::detail`, Clang and g++ make different symbols.
namespace ferry::inline FERRY_ABI {
namespace backend {}
/// `bases` holds the bases of public classes. A base's namespace is searched for every call with such an argument, so
/// they cannot stand beside Ferry's functions, which would compete with the application's own.
namespace detail::bases {}
namespace kernels {}
}  // namespace ferry::inline FERRY_ABI
