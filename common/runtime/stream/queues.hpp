#pragma once

#include <vector>

#include "runtime/stream/queue.hpp"

// The registry of all queues.
namespace ferry::inline FERRY_ABI::detail {

PotentialValue<Stream> createQueue(const StreamOptions& options);
/// For a stream of the application's, which it may destroy as soon as the queue is retired.
Stream adoptQueue(backend::StreamObject* stream, int device);
/// The handle goes stale at once. The queue stays listed until its work is done.
Status retireQueue(Stream stream);

/// A device's default stream is made on first use, so this cannot fail; `findQueue` reports a bad device.
Stream defaultStream(Device device);

PotentialValue<QueuePtr> findQueue(Stream stream);
/// Every queue that may have work, retired ones included.
std::vector<QueuePtr> allQueues();

/// Queues are numbered in the order in which they retire.
enum class Retirement : std::uint64_t {};

struct QueuesInUse {
  std::vector<QueuePtr> live;
  /// If any others may have work, they retired before this.
  std::optional<Retirement> retiredBefore;
};

/// Also destroys a few retired queues whose work is done.
QueuesInUse queuesInUse();

enum class Patience : bool { Ask, Wait };

/// Whether the work of all that retired before then is done, on one device or on all.
PotentialValue<bool> retiredQueuesAreDone(Retirement before, std::optional<int> device, Patience patience);

}  // namespace ferry::inline FERRY_ABI::detail
