#pragma once

#include <ferry/kernel/host_groups.hpp>
