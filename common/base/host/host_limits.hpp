#pragma once

#include <sched.h>

#include <cstddef>

#include <ferry/status.hpp>

// How much of the machine is the process's. Each is settled at its first call.
namespace ferry::inline FERRY_ABI::detail {

/// The cores of the main thread, now and when Ferry was loaded: an application that pins a thread means only that one.
const cpu_set_t& processCores();

/// What FERRY_THREADS says, or else as many as the process's cores and its quota can keep busy.
std::size_t hostThreads();
Status checkSettingOfThreads();

/// The machine's, or the process's quota.
std::size_t hostMemoryBytes();

}  // namespace ferry::inline FERRY_ABI::detail
