#pragma once

// The host reads kernels only for their types. The device gets the header of this name in extraction/.
#include <ferry/kernel/host_groups.hpp>
