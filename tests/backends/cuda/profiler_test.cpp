// A program of its own, because a profiler attaches before the first call. It needs no device.

#include <nvtx3/nvToolsExt.h>

#include <cstdlib>
#include <iostream>
#include <string>

#include <ferry/ferry.hpp>

namespace {

std::string& seen() {
  static std::string text;
  return text;
}

nvtxDomainHandle_t createDomain(const char* name) {
  seen() += std::string(name) + ':';
  return reinterpret_cast<nvtxDomainHandle_t>(&seen());
}

int push(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* range) {
  seen() += std::string("(") + range->message.ascii;
  return 0;
}

int pop(nvtxDomainHandle_t /*domain*/) {
  seen() += ')';
  return 0;
}

int attach(NvtxGetExportTableFunc_t exportTable) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  static_cast<const NvtxExportTableCallbacks*>(exportTable(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size);
  *table[NVTX_CBID_CORE2_DomainCreateA] = reinterpret_cast<NvtxFunctionPointer>(createDomain);
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push);
  *table[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
  return 1;
}

}  // namespace

int main() {
  InitializeInjectionNvtx2_fnptr = attach;
  static_cast<void>(ferry::memcpyBlocking(ferry::Buffer<int>(), ferry::Buffer<int>()));
  static_cast<void>(ferry::memsetToZeroAsync(ferry::Buffer<int>(), ferry::Stream()));
  std::cout << seen() << '\n';
  return seen() == "Ferry:(memcpyBlocking)(memsetToZeroAsync)" ? EXIT_SUCCESS : EXIT_FAILURE;
}
