#include <algorithm>

#include <ferry/backend/kernel_code.hpp>

#include "base/arithmetic.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

/// Only code compiled for Hopper or later contains the wait that makes an early start safe, whatever GPU runs it.
PotentialValue<bool> mayStartEarly(const KernelCode& code, int device) {
  constexpr int kHopper = 90;
  constexpr int kTrackedDevices = 64;
  if (device >= kTrackedDevices) {
    return false;
  }
  const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(device);
  if ((code.inspected & bit) == 0) {
    cudaFuncAttributes attributes{};
    FERRY_TRY(check(code.getAttributes(attributes), "cudaFuncGetAttributes"));
    code.startsEarly |= attributes.ptxVersion >= kHopper ? bit : 0;
    code.inspected |= bit;
  }
  return (code.startsEarly & bit) != 0;
}

}  // namespace

Status launch(StreamObject* stream, const detail::KernelCall& call, const Range& range) {
  FERRY_ON_STREAM(stream);
  const KernelCode& code = *call.kernel.code;
  FERRY_TRY_ASSIGN(const bool early, mayStartEarly(code, stream->device));
  cudaLaunchAttribute earlyStart{};
  earlyStart.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  earlyStart.val.programmaticStreamSerializationAllowed = 1;

  cudaLaunchConfig_t config{};
  config.blockDim = {static_cast<unsigned>(range.group.x), static_cast<unsigned>(range.group.y), 1};
  config.stream = stream->native;
  config.attrs = &earlyStart;
  config.numAttrs = early ? 1 : 0;

  constexpr unsigned kMaxGrid = 65535;
  const dim3 items(static_cast<unsigned>(range.x), static_cast<unsigned>(range.y), static_cast<unsigned>(range.z));
  for (unsigned z = 0; z < items.z; z += kMaxGrid) {
    for (unsigned y = 0; y < items.y; y += kMaxGrid * config.blockDim.y) {
      config.gridDim = {detail::divideRoundingUp(items.x, config.blockDim.x),
                        std::min(kMaxGrid, detail::divideRoundingUp(items.y - y, config.blockDim.y)),
                        std::min(kMaxGrid, items.z - z)};
      FERRY_TRY(check(code.launch(config, {y, z, items.x, items.y}, call.arguments), "cudaLaunchKernelExC"));
    }
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::backend
