#pragma once

#include <nppdefs.h>

#include <ferry/native.hpp>

#include "peers.hpp"

namespace ferry::bench {

inline NppStreamContext nppContextOf(const Workload& workload) {
  require(useDefaultBackendDevice());
  NppStreamContext context{};
  context.hStream = workload.stream->get();
  context.nCudaDeviceId = take(Device{}.index());
  static const cudaDeviceProp device = [&] {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, context.nCudaDeviceId);
    return properties;
  }();
  cudaStreamGetFlags(context.hStream, &context.nStreamFlags);
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

/// `call(NppStreamContext)` gives NPP's status.
template <typename Call>
void addNppPeer(Workload& workload, const char* name, const Call& call) {
  const NppStreamContext context = nppContextOf(workload);
  // NPP refuses some pitches and alignments, and then the case has no peer.
  if (workload.peer.calls.empty() && call(context) < NPP_SUCCESS) {
    return;
  }
  workload.peer.name = name;
  workload.peer.calls.emplace_back([=] {
    if (const NppStatus status = call(context); status < NPP_SUCCESS) {
      throw std::runtime_error(name + (" failed with " + std::to_string(status)));
    }
  });
}

}  // namespace ferry::bench
