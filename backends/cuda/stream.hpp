#pragma once

#include <mutex>

#include "driver.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct StreamObject {
  cudaStream_t native;
  int device;
  bool owned = true;
  std::mutex mutex{};
};

/// The rest of the block gives work to the stream, which no other thread does meanwhile: the driver can lose a wait
/// that one thread adds while another launches a graph.
#define FERRY_ON_STREAM(stream)      \
  FERRY_ON_DEVICE((stream)->device); \
  const std::lock_guard streamLock((stream)->mutex)

struct EventObject {
  cudaEvent_t native;
  int device;
  Timing timing;
  bool owned = true;
};

/// Comes before a callback is queued or captured.
void startCallbackThread(int device);

/// Keeps Ferry's own captures apart from its events over a whole context, which would fail and end them.
[[nodiscard]] std::unique_lock<std::mutex> lockCaptures(int device);

}  // namespace ferry::inline FERRY_ABI::backend
