#include "peers.hpp"

void ferry::bench::addPeerConversion(Workload& /*workload*/, const Frame& /*dst*/, const Frame& /*src*/) {}
void ferry::bench::addPeerTranspose(Workload& /*workload*/, const Buffer2D& /*dst*/, const Buffer2D& /*src*/) {}
void ferry::bench::addPeerResize(Workload& /*workload*/, const Frame& /*dst*/, const Frame& /*src*/,
                                 ResizeFilter /*filter*/) {}
