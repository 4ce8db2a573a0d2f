#pragma once

#include <cstdlib>
#include <string>

namespace ferry::test {

/// The number in an environment variable, which makes a test run longer or differently.
inline std::size_t settingOr(const char* name, std::size_t otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

}  // namespace ferry::test
