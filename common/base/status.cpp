#include <atomic>
#include <cstdio>
#include <cstdlib>

#include <ferry/potential_value.hpp>

namespace ferry::inline FERRY_ABI {

struct Status::Failure {
  Origin origin;
  ErrType type;
  std::string message;
  Status cause;
  std::atomic<int> references = 1;
};

Status::Status(Origin origin, ErrType type, std::string message) : Status(origin, type, std::move(message), {}) {}

Status::Status(Origin origin, ErrType type, std::string message, Status cause)
    : failure_(new Failure{origin, type, std::move(message), std::move(cause)}) {}

void Status::retain() noexcept { failure_->references.fetch_add(1, std::memory_order_relaxed); }

void Status::drop() noexcept {
  if (failure_->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    delete failure_;
  }
}

ErrType Status::getType() const { return ok() ? ErrType::None : failure_->type; }

Origin Status::getOrigin() const { return ok() ? Origin::Unspecified : failure_->origin; }

const std::string& Status::getErrorMessage() const {
  static const auto& kNoMessage = *new std::string;
  return ok() ? kNoMessage : failure_->message;
}

const Status& Status::getCause() const { return ok() ? *this : failure_->cause; }

bool Status::hasUnderlyingCause(ErrType type) const {
  for (const Status* link = this; !link->ok(); link = &link->getCause()) {
    if (link->getType() == type) {
      return true;
    }
  }
  return false;
}

std::string Status::toString() const {
  std::string text = ok() ? "OK" : getErrorMessage();
  for (const Status* link = &getCause(); !link->ok(); link = &link->getCause()) {
    text += ": " + link->getErrorMessage();
  }
  return text;
}

void detail::abortWith(const Status& failure) {
  static_cast<void>(std::fprintf(stderr, "ferry: took the value of a failure: %s\n", failure.toString().c_str()));
  std::abort();
}

Status detail::asFailure(Status status) {
  if (status.ok()) {
    return {Origin::Unspecified, ErrType::ImplementationError,
            "a PotentialValue was made from success, without a value"};
  }
  return status;
}

}  // namespace ferry::inline FERRY_ABI
