#pragma once

// Stands in for <ferry/kernel.hpp> while kernelc extracts the text of kernels. It defines none of the language's
// macros, so they stay in the text for the device's compiler.

#define FERRY_DETAIL_BACKEND FERRY_DETAIL_BACKEND_OPENCL()
#define FERRY_DETAIL_ON_GPU (FERRY_ON_GPU != 0)

#include <ferry/kernel/sampling.kernel.h>
