#pragma once

// The language of kernels: the C that C++, CUDA and OpenCL C 1.2 have in common, with these types and functions.
// Kernels live in files named *.kernel.h, between FERRY_KERNELS_BEGIN and FERRY_KERNELS_END; see docs/kernels.md.

#include <ferry/backend/intrinsics.hpp>
#include <ferry/kernel/math.hpp>
#include <ferry/kernel/parameters.hpp>
#include <ferry/kernel/vectors.hpp>

#include <ferry/backend/image_access.hpp>

#define FERRY_KERNELS_BEGIN namespace ferry::inline FERRY_ABI::kernels {
#define FERRY_KERNELS_END }

/// Starts a helper function.
#define FERRY_FUNCTION [[maybe_unused]] static FERRY_DEVICE FERRY_INLINE
/// Starts a kernel: `FERRY_KERNEL void name(Item item, ...)`.
#define FERRY_KERNEL FERRY_FUNCTION
/// Starts each of several helper functions that have one name.
#define FERRY_OVERLOAD FERRY_FUNCTION
/// Starts a constant array outside functions: `FERRY_TABLE int weights[] = {1, 2, 1};`.
#define FERRY_TABLE [[maybe_unused]] static FERRY_DEVICE const
/// Qualifies a pointer into a buffer.
#define FERRY_GLOBAL
/// Qualifies a pointer into the memory of a group.
#define FERRY_SHARED
/// The parameter type that takes a Buffer2D of T.
#define FERRY_PLANE(T) PlaneOf<T>
#define FERRY_CONST_PLANE(T) PlaneOf<const T>
#define FERRY_BUFFERS(name) Buffers name

#include <ferry/kernel/sampling.kernel.h>
