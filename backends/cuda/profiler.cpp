#include <nvtx3/nvToolsExt.h>

#include <string>

#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

/// Null unless a profiler is attached.
nvtxDomainHandle_t domain() {
  static auto* const kDomain = nvtxDomainCreateA("Ferry");
  return kDomain;
}

}  // namespace

void beginRange(std::string_view name) {
  if (domain() != nullptr) {
    const std::string terminated(name);
    nvtxEventAttributes_t range{};
    range.version = NVTX_VERSION;
    range.size = sizeof range;
    range.messageType = NVTX_MESSAGE_TYPE_ASCII;
    range.message.ascii = terminated.c_str();
    nvtxDomainRangePushEx(domain(), &range);
  }
}

void endRange() {
  if (domain() != nullptr) {
    nvtxDomainRangePop(domain());
  }
}

}  // namespace ferry::inline FERRY_ABI::backend
