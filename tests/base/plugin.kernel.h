#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

FERRY_KERNEL void numberCells(Item item, FERRY_GLOBAL int* cells, int first) { cells[item.x] = first + item.x; }

FERRY_KERNELS_END
