#pragma once

// Ferry needs OpenCL 1.2. An application that wants more defines the version first.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
