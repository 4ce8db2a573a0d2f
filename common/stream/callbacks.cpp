#include "stream/callbacks.hpp"

#include <exception>

#include "core/errors.hpp"
#include "stream/marker.hpp"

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

void CallbackFailure::run(const std::function<void()>& function) {
  const CallbackScope scope;
  const Status outcome = runCatching(function);
  const std::lock_guard lock(mutex_);
  failure_ = failure_.ok() ? outcome : failure_;
}

Status CallbackFailure::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(failure_, {});
}

LastingCallback lastingCallback(std::function<void()> function, std::shared_ptr<CallbackFailure> failure) {
  return std::make_shared<const std::function<void()>>(
      [function = std::move(function), failure = std::move(failure)] { failure->run(function); });
}

}  // namespace ferry::inline FERRY_ABI::detail
