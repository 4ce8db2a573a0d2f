#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include <ferry/potential_value.hpp>

// Messages are built only on failure. Inner code says what is wrong; the public function adds its name with `named`.
namespace ferry::inline FERRY_ABI::detail {

template <typename... Values>
Status failure(ErrType type, fmt::format_string<Values...> format, Values&&... values) {
  return {Origin::GPU, type, fmt::format(format, std::forward<Values>(values)...)};
}

/// The caller passed something bad.
template <typename... Values>
Status invalid(fmt::format_string<Values...> format, Values&&... values) {
  return failure(ErrType::InvalidConfiguration, format, std::forward<Values>(values)...);
}

/// From errno.
inline Status systemFailure(ErrType type, std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  return failure(type, "cannot {}: {}", action, cause);
}

/// Puts the operation's name before a failure's message.
inline Status named(std::string_view operation, Status status) {
  if (status.ok()) {
    return status;
  }
  return {status.getOrigin(), status.getType(), fmt::format("{}: {}", operation, status.getErrorMessage()),
          status.getCause()};
}

template <typename T>
PotentialValue<T> named(std::string_view operation, PotentialValue<T> result) {
  if (result.ok()) {
    return result;
  }
  return named(operation, result.status());
}

/// For an operation that makes something with a name.
template <typename T>
PotentialValue<T> named(std::string_view operation, std::string_view subject, PotentialValue<T> result) {
  if (result.ok()) {
    return result;
  }
  return named(fmt::format("{} '{}'", operation, subject), result.status());
}

}  // namespace ferry::inline FERRY_ABI::detail
