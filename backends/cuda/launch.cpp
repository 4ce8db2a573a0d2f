#include <algorithm>
#include <array>
#include <functional>

#include <ferry/backend/kernel_code.hpp>

#include "base/arithmetic.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

/// The device must be current.
PotentialValue<EntryPoint> entryPointOf(const KernelCode& code, int device) {
  const auto index = static_cast<std::size_t>(device);
  KernelCode::Known unkept;
  KernelCode::Known& known = index < code.byDevice.size() ? code.byDevice[index] : unkept;
  if (known.function == nullptr) {
    EntryPoint found;
    FERRY_TRY(check(code.findEntryPoint(found), "loading the kernel"));
    known.mayStartEarly = found.mayStartEarly;
    known.function = found.function;
  }
  return EntryPoint{known.function, known.mayStartEarly};
}

/// Through the driver: the runtime's own launch takes up to a quarter longer.
Status launchGrids(const StreamObject& stream, const EntryPoint& entry, const Range& range, void* pack) {
  CUlaunchAttribute earlyStart{};
  earlyStart.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  earlyStart.value.programmaticStreamSerializationAllowed = 1;

  CUlaunchConfig config{};
  config.blockDimX = static_cast<unsigned>(range.group.x);
  config.blockDimY = static_cast<unsigned>(range.group.y);
  config.blockDimZ = 1;
  config.hStream = stream.native;
  config.attrs = &earlyStart;
  config.numAttrs = entry.mayStartEarly ? 1 : 0;

  constexpr unsigned kMaxGrid = 65535;
  const dim3 items(static_cast<unsigned>(range.x), static_cast<unsigned>(range.y), static_cast<unsigned>(range.z));
  config.gridDimX = detail::divideRoundingUp(items.x, config.blockDimX);
  for (unsigned z = 0; z < items.z; z += kMaxGrid) {
    for (unsigned y = 0; y < items.y; y += kMaxGrid * config.blockDimY) {
      config.gridDimY = std::min(kMaxGrid, detail::divideRoundingUp(items.y - y, config.blockDimY));
      config.gridDimZ = std::min(kMaxGrid, items.z - z);
      GridWindow window{y, z, items.x, items.y};
      std::array<void*, 2> parameters{&window, pack};
      FERRY_TRY(check(driver().launchKernel(&config, entry.function, parameters.data(), nullptr), "cuLaunchKernelEx"));
    }
  }
  return Status::OK();
}

}  // namespace

Status launch(StreamObject* stream, const detail::KernelCall& call, const Range& range) {
  FERRY_ON_STREAM(stream);
  const KernelCode& code = *call.kernel.code;
  FERRY_TRY_ASSIGN(const EntryPoint entry, entryPointOf(code, stream->device));
  const auto launchWith = [&](void* pack) { return launchGrids(*stream, entry, range, pack); };
  return code.withPack(call.arguments, std::cref(launchWith));
}

}  // namespace ferry::inline FERRY_ABI::backend
