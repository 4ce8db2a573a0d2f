#include "support/harness.hpp"

void ferry::bench::addDrawingCases() {}
