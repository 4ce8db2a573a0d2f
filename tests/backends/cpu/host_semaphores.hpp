#pragma once

#include <ferry/external_semaphore.hpp>

// Only a GPU has semaphores. To test what common/ does with them, host_semaphores.cpp takes the place of that part of
// the seam. Each import is a new semaphore at 0, whatever its handle.
namespace ferry::test {

/// Makes the device list every type of semaphore, and imports one.
PotentialValue<ExternalSemaphore> importHostSemaphore(SemaphoreHandleType type, std::string_view name);

}  // namespace ferry::test
