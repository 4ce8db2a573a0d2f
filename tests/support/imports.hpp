#pragma once

#include <fcntl.h>
#include <unistd.h>

#include "core/descriptor.hpp"
#include "support/test.hpp"

namespace ferry::test {

/// An import that closed a descriptor which it had given to the driver would close the next file to get that number.
template <typename Import>
void requireImportSparesOtherFiles(const Import& import) {
  auto imported = import();
  const detail::Descriptor file(open("/dev/zero", O_RDONLY | O_CLOEXEC));
  imported = {};
  char byte = 1;
  REQUIRE(read(file.get(), &byte, 1) == 1);
}

/// False, and the test skipped, on a device that exports no memory.
inline bool exportsOrSkip() {
  const bool exports = take(Device{}.info()).capabilities.memoryExport.has_value();
  if (!exports) {
    skip("the device exports no memory");
  }
  return exports;
}

}  // namespace ferry::test
