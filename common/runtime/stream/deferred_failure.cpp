#include "runtime/stream/deferred_failure.hpp"

#include <exception>

#include "base/errors.hpp"
#include "base/host/process.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status runCatching(const std::function<void()>& function) {
  try {
    function();
    return Status::OK();
  } catch (const std::exception& exception) {
    return failure(ErrType::RuntimeError, "a callback threw: {}", exception.what());
  } catch (...) {
    return failure(ErrType::RuntimeError, "a callback threw");
  }
}

}  // namespace

void DeferredFailure::keep(const Status& outcome) {
  const std::lock_guard lock(mutex_);
  failure_ = failure_.ok() ? outcome : failure_;
}

void DeferredFailure::runCallback(const std::function<void()>& function) {
  const CallbackScope scope;
  keep(runCatching(function));
}

Status DeferredFailure::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(failure_, {});
}

LastingCallback lastingCallback(std::function<void()> function, std::shared_ptr<DeferredFailure> failure) {
  return std::make_shared<const std::function<void()>>(
      [function = std::move(function), failure = std::move(failure)] { failure->runCallback(function); });
}

}  // namespace ferry::inline FERRY_ABI::detail
