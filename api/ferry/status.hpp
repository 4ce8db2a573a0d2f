#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI {

/// The part of a program in which a failure arose.
enum class Origin : std::uint8_t { Unspecified, GPU, Surface, Input, Output, ExternalModule };

enum class ErrType : std::uint8_t {
  None,
  OutOfResources,        ///< Memory, a pool's cap or another finite resource ran out.
  SetupFailure,          ///< There is no driver or device, or it could not be started.
  InvalidConfiguration,  ///< A bad size, region, pitch, format or handle. Nothing was queued.
  RuntimeError,          ///< The driver or queued work failed.
  UnsupportedAction,     ///< This backend or device cannot do it.
  ImplementationError,
  TimedOut,      ///< The caller's time-out ran out. The call may be made again.
  Disconnected,  ///< The other end of a channel is gone.
  Hazard,        ///< Under FERRY_CHECK=hazards: a wait between streams is missing. Nothing was queued.
  DeviceLost,    ///< A kernel faulted, or a device failed. New work is refused until the process restarts.
  // For applications. Ferry itself returns neither.
  AlgorithmFailure,
  OperationAbortedByUser,
};

/// Success, or a failure with a message and an optional cause. One pointer, and cheap to copy.
class [[nodiscard]] FERRY_API Status {
 public:
  Status() = default;
  Status(Origin origin, ErrType type, std::string message);
  Status(Origin origin, ErrType type, std::string message, Status cause);
  static Status OK() { return {}; }

  Status(const Status& other) noexcept : failure_(other.failure_) {
    if (failure_ != nullptr) {
      retain();
    }
  }
  Status(Status&& other) noexcept : failure_(std::exchange(other.failure_, nullptr)) {}
  Status& operator=(Status other) noexcept {
    std::swap(failure_, other.failure_);
    return *this;
  }
  ~Status() {
    if (failure_ != nullptr) {
      drop();
    }
  }

  bool ok() const { return failure_ == nullptr; }
  ErrType getType() const;
  Origin getOrigin() const;
  /// This failure's own message, without its causes. Empty on success.
  const std::string& getErrorMessage() const;

  bool hasCause() const { return !getCause().ok(); }
  /// The failure that led to this one, or success if there is none.
  const Status& getCause() const;
  /// Whether this failure or any in its chain of causes has that type.
  bool hasUnderlyingCause(ErrType type) const;

  /// The message followed by those of all causes, or "OK".
  std::string toString() const;

 private:
  struct Failure;
  void retain() noexcept;
  void drop() noexcept;

  Failure* failure_ = nullptr;
};

namespace detail {
inline Status statusOf(const Status& status) { return status; }
template <typename Result>
auto statusOf(const Result& result) -> decltype(result.status()) {
  return result.status();
}
}  // namespace detail

}  // namespace ferry::inline FERRY_ABI

#define FERRY_DETAIL_PASTE(a, b) a##b
#define FERRY_DETAIL_NAME(prefix, number) FERRY_DETAIL_PASTE(prefix, number)
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. Each use has its own, since they nest in lambdas.
#define FERRY_DETAIL_TRY(outcome, ...)                                                     \
  do {                                                                                     \
    if (::ferry::Status outcome = ::ferry::detail::statusOf(__VA_ARGS__); !outcome.ok()) { \
      return outcome;                                                                      \
    }                                                                                      \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)

/// Evaluates a Status or a PotentialValue, and returns from the calling function if it is a failure.
#define FERRY_TRY(...) FERRY_DETAIL_TRY(FERRY_DETAIL_NAME(ferryOutcome, __COUNTER__), __VA_ARGS__)
