#pragma once

// Stands in for <ferry/kernel.hpp> while kernelc extracts the text of kernels. It defines nothing, so the language's
// macros stay in the text for the device's compiler.

#include <ferry/kernel/sampling.kernel.h>
