#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <string_view>
#include <system_error>

#include <ferry/status.hpp>

namespace tools {

template <typename... Values>
ferry::Status inputError(std::string_view file, fmt::format_string<Values...> format, Values&&... values) {
  return {ferry::Origin::Input, ferry::ErrType::InvalidConfiguration,
          fmt::format("{}: {}", file, fmt::format(format, std::forward<Values>(values)...))};
}

/// From errno.
inline ferry::Status systemError(ferry::Origin origin, std::string_view file, std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  return {origin, ferry::ErrType::RuntimeError, fmt::format("{}: cannot {}: {}", file, action, cause)};
}

/// Prints a failure, and gives what main returns.
inline int exitCode(std::string_view program, const ferry::Status& status) {
  if (!status.ok()) {
    fmt::print(stderr, "{}: {}\n", program, status.toString());
  }
  return status.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}

/// For what the standard library throws, such as running out of memory.
inline int exitCode(const char* program, const std::exception& exception) noexcept {
  static_cast<void>(std::fprintf(stderr, "%s: %s\n", program, exception.what()));
  return EXIT_FAILURE;
}

}  // namespace tools
