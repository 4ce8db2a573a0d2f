#pragma once

#include <functional>

#include <ferry/status.hpp>

#include "base/lease.hpp"

// Things that are not the pools', such as imports, must also outlive the work that is queued when they are dropped.
namespace ferry::inline FERRY_ABI::detail {

/// Whether work that the application queued outside Ferry counts too, where the backend can see it.
enum class ForeignWork : bool { Ignored, Awaited };

/// When the last copy of the result is dropped, which is safe anywhere and never waits, `lease` is dropped after the
/// work queued by then: at once if there is none, and else by a later `collectLeases`.
Lease outlastingWork(Lease lease, int device, ForeignWork foreign = ForeignWork::Ignored);

/// Drops the leases whose work is done. It is cheap when there are none.
void collectLeases();
/// The same, but it waits for the oldest as long as `mustWait()`. Not for a callback.
Status collectLeasesWhile(const std::function<bool()>& mustWait);
/// Waits for all of them. Not for a callback.
Status drainLeases();

}  // namespace ferry::inline FERRY_ABI::detail
