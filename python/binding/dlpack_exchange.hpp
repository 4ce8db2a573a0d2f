#pragma once

#include "interop/dlpack_abi.hpp"
#include "interpreter.hpp"

namespace ferry::python {

namespace dlpack = detail::dlpack;

/// DLPack's DLPackExchangeAPI, from its specification. It spares the calls into Python that `__dlpack__` takes. Each
/// function returns 0, or else sets an exception.
struct ExchangeTable {
  std::uint32_t major;
  std::uint32_t minor;
  const void* earlierVersion;
  void (*allocate)();
  int (*tensorOfObject)(void* object, dlpack::Versioned** tensor);
  void (*objectOfTensor)();
  void (*borrowTensor)();
  int (*currentStream)(std::int32_t deviceType, std::int32_t device, void** stream);
};

}  // namespace ferry::python
