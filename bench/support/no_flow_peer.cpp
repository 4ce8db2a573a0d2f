#include "peers.hpp"

void ferry::bench::addPeerFlow(Workload& /*workload*/, std::span<const UniqueFrame> /*frames*/, std::size_t /*grid*/) {}
