#pragma once

// The vector maths of shaders, for kernels; see docs/vectors.md. A kernel file includes this in place of
// <ferry/kernel.hpp>, or beside the language's other headers in any order.

#include <ferry/kernel/matrices.kernel.h>
#include <ferry/kernel/vector_maths.kernel.h>
