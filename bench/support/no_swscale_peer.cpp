#include "peers.hpp"

void ferry::bench::addSwscaleConversion(Workload& /*workload*/, const Frame& /*dst*/, const Frame& /*src*/) {}
