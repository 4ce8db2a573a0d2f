#pragma once

#include <ferry/kernel/host_atomics.hpp>
