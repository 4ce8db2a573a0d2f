#pragma once

#include <sys/mman.h>

#include <string>

#include "base/descriptor.hpp"
#include "fuzz/fuzz.hpp"

namespace ferry::fuzz {

/// An input as a file, for the readers that take a path.
class StoredInput {
 public:
  explicit StoredInput(std::string_view input) {
    require(write(file_.get(), input.data(), input.size()) == std::ssize(input), "the input can be stored");
  }

  std::string path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

 private:
  detail::Descriptor file_{memfd_create("input", MFD_CLOEXEC)};
};

}  // namespace ferry::fuzz
