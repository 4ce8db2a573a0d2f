#pragma once

#include "runtime/submit/encoder.hpp"

// The waits that the application asks for. It may rely on them, so the hazard checker is told.
namespace ferry::inline FERRY_ABI::detail {

Status waitForStream(const Encoder& encoder);
/// Does not wait.
PotentialValue<bool> isStreamIdle(const Encoder& encoder);

/// For all earlier work on the device, the application's own included where the backend can see it.
Status waitForDevice(int device);

}  // namespace ferry::inline FERRY_ABI::detail
