#include "peers.hpp"

void ferry::bench::addZimgLanczos(Workload& /*workload*/, const Frame& /*dst*/, const Frame& /*src*/) {}
