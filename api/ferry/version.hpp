#pragma once

// The version of these headers. Release 0.1 has none of these macros, so `#if FERRY_VERSION >= 200` works there too.

// NOLINTBEGIN(modernize-macro-to-enum): they are for #if.
#define FERRY_VERSION_MAJOR 0
#define FERRY_VERSION_MINOR 2
#define FERRY_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// One number to compare, such as 200 for 0.2.0 and 10203 for 1.2.3.
#define FERRY_VERSION (FERRY_VERSION_MAJOR * 10000 + FERRY_VERSION_MINOR * 100 + FERRY_VERSION_PATCH)

#define FERRY_VERSION_STRING "0.2.0"
