#include "peers.hpp"

void ferry::bench::addPeerConversion(Workload& /*workload*/, const Frame& /*dst*/, const Frame& /*src*/) {}
