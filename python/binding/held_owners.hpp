#pragma once

#include <cstddef>

#include "streams.hpp"

// Other libraries' objects must outlive the work on their memory, and be dropped with the GIL. The last reference may
// go on any thread, so they are put aside here, and dropped at the end of a later call.
namespace ferry::python {

/// Until the stream, if there is one, has done the work that is queued now. It needs no GIL, and never waits.
void holdOwner(Owner owner, SharedStream lastUser = nullptr, std::size_t bytes = 0);

/// Asking a GPU what it has done costs more than a launch, so after most calls owners are left to gather.
enum class Urgency : bool { WhenMany, Now };

/// Drops those whose work is done. It waits only if the program is so far ahead of the device that gigabytes are held.
void dropFinishedOwners(Urgency urgency);

}  // namespace ferry::python
