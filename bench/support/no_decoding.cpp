#include "support/harness.hpp"

void ferry::bench::addDecodingCases() {}
