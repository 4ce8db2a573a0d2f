#pragma once

// Lets a kernel ask where it runs; see docs/groups.md.

#include <ferry/kernel.hpp>

/// For `#if` and for expressions: whether the text is being compiled for CPU, CUDA or OPENCL. Any other name is an
/// error. A host compiler that only reads a kernel for its types counts as CPU, so a kernel's parameters and structs
/// must not depend on this.
#define FERRY_BACKEND_IS(name) (FERRY_DETAIL_BACKEND == FERRY_DETAIL_BACKEND_##name())

#define FERRY_DETAIL_BACKEND_CPU() 1
#define FERRY_DETAIL_BACKEND_CUDA() 2
#define FERRY_DETAIL_BACKEND_OPENCL() 3

FERRY_KERNELS_BEGIN

/// A constant. On OpenCL it depends on the device.
FERRY_FUNCTION bool runsOnGpu() { return FERRY_DETAIL_ON_GPU; }

FERRY_KERNELS_END
