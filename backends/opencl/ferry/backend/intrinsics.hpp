#pragma once

#include <ferry/kernel/host_intrinsics.hpp>
