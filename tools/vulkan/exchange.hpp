#pragma once

#include "vulkan/producer.hpp"

// One job done two ways: for each of the producer's frames, Ferry turns the luma into a grey RGBA image. Both give the
// time per frame, without their set-up.
namespace tools {

/// In Vulkan's own memory, ordered by semaphores of that type, with no host wait between frames.
ferry::PotentialValue<ferry::Microseconds> exchangeInPlace(const Producer& producer, ferry::SemaphoreHandleType type);

/// Through buffers on the host, with a wait at each crossing.
ferry::PotentialValue<ferry::Microseconds> exchangeThroughHost(const Producer& producer);

}  // namespace tools
