#pragma once

#include "transfer/copy/transfer.hpp"

// Copies between the device and ordinary host memory.
//
// The bus reaches only page-locked memory, and one core cannot feed it. So several threads each move pieces through
// their own two pinned slots, filling one while the other is on the bus. Both functions first wait for the queue,
// because earlier work may still use the host memory, and are done with that memory when they return.
namespace ferry::inline FERRY_ABI::detail {

Status uploadStaged(Encoder& encoder, const Transfer& transfer);
Status downloadStaged(Encoder& encoder, const Transfer& transfer);

}  // namespace ferry::inline FERRY_ABI::detail
