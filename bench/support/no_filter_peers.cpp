#include "peers.hpp"

void ferry::bench::addPeerHistogram(Workload& /*workload*/, std::span<const Frame> /*frames*/) {}
void ferry::bench::addPeerGaussian(Workload& /*workload*/, const Frame& /*dst*/, const Frame& /*src*/,
                                   const std::vector<float>& /*weights*/) {}
