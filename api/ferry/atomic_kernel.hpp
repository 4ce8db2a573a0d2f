#pragma once

// Atomics for kernels; see docs/groups.md. Each changes one number, whatever other items do to it with these at the
// same time, and gives the number as it was. None orders any other memory.
//
//   atomicAdd(address, value)                        int, uint and float; long and ulong, for which it gives nothing
//   atomicMin, atomicMax, atomicExchange             int and uint
//   atomicCompareExchange(address, expected, value)  int and uint; stores the value if it finds the expected one
//
// Those are for buffers. For a group's memory they are groupAtomicAdd, groupAtomicMin and so on, which cost a processor
// no more than plain arithmetic.

#include <ferry/backend/atomics.hpp>
