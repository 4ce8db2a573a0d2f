#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include <ferry/status.hpp>

namespace ferry::inline FERRY_ABI {

namespace detail {
[[noreturn]] FERRY_API void abortWith(const Status& failure);
/// The status itself if it is a failure; a success, which explains no missing value, becomes one.
FERRY_API Status asFailure(Status status);
}  // namespace detail

/// A value, or the Status that says why there is none. Taking the value of a failure prints that Status and aborts.
template <typename T>
class [[nodiscard]] PotentialValue {
 public:
  // Not one that takes a T by value: with that, nvcc copies a returned local where it should move it.
  PotentialValue(T&& value) : value_(std::move(value)) {}
  PotentialValue(const T& value)
    requires std::is_copy_constructible_v<T>
      : value_(value) {}
  PotentialValue(Status failure) : status_(detail::asFailure(std::move(failure))) {}

  bool ok() const { return value_.has_value(); }
  const Status& status() const { return status_; }

  const T& value() const& { return checked(value_); }
  T value() && { return releaseValue(); }
  T& ref() { return checked(value_); }
  const T& ref() const { return checked(value_); }
  /// Moves the value out.
  T releaseValue() { return std::move(ref()); }

  /// The handle of an owner, such as a UniqueBuffer.
  auto borrow() const
    requires requires(const T& owner) { owner.borrow(); }
  {
    return value().borrow();
  }
  auto borrow_const() const
    requires requires(const T& owner) { owner.borrow_const(); }
  {
    return value().borrow_const();
  }

 private:
  template <typename Optional>
  auto& checked(Optional& optional) const {
    if (!optional.has_value()) {
      detail::abortWith(status_);
    }
    return *optional;
  }

  Status status_;
  std::optional<T> value_;
};

}  // namespace ferry::inline FERRY_ABI

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define FERRY_DETAIL_TRY_ASSIGN(result, target, ...) \
  auto result = (__VA_ARGS__);                       \
  FERRY_TRY(result);                                 \
  target = result.releaseValue()
// NOLINTEND(bugprone-macro-parentheses)

/// `FERRY_TRY_ASSIGN(auto stream, Stream::create());` takes the value, or returns the failure.
#define FERRY_TRY_ASSIGN(target, ...) \
  FERRY_DETAIL_TRY_ASSIGN(FERRY_DETAIL_NAME(ferryResult, __COUNTER__), target, __VA_ARGS__)
