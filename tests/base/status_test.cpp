#include <memory>

#include "support/test.hpp"

namespace ferry::test {
namespace {

PotentialValue<int> half(int value) {
  if (value % 2 != 0) {
    return Status(Origin::Input, ErrType::InvalidConfiguration, "odd");
  }
  return value / 2;
}

PotentialValue<int> quarter(int value) {
  FERRY_TRY_ASSIGN(const int halved, half(value));
  FERRY_TRY(half(halved));
  return halved / 2;
}

TEST_CASE("a Status is one pointer and carries its chain of causes") {
  static_assert(sizeof(Status) == sizeof(void*));
  CHECK(Status::OK().ok());
  CHECK(Status::OK().toString() == "OK");
  CHECK_FALSE(Status::OK().hasCause());

  Status kept;
  {
    const Status cause{Origin::GPU, ErrType::OutOfResources, "no {memory} %s"};
    const Status failure{Origin::Output, ErrType::SetupFailure, "cannot start", cause};
    kept = failure;
  }
  CHECK(kept.getType() == ErrType::SetupFailure);
  CHECK(kept.getOrigin() == Origin::Output);
  CHECK(kept.getErrorMessage() == "cannot start");
  CHECK(kept.getCause().getOrigin() == Origin::GPU);
  CHECK(kept.hasUnderlyingCause(ErrType::OutOfResources));
  CHECK_FALSE(kept.hasUnderlyingCause(ErrType::RuntimeError));
  CHECK(kept.toString() == "cannot start: no {memory} %s");
}

TEST_CASE("FERRY_TRY returns the first failure") {
  CHECK(quarter(12).value() == 3);
  CHECK_REFUSED(quarter(6), "odd");
  CHECK_REFUSED(quarter(5), "odd");
}

TEST_CASE("FERRY_TRY takes a part of a temporary") {
  const auto own = []() -> Status {
    FERRY_TRY(PotentialValue<int>(
                  Status(Origin::GPU, ErrType::RuntimeError, "outer", {Origin::GPU, ErrType::SetupFailure, "inner"}))
                  .status()
                  .getCause());
    return Status::OK();
  };
  CHECK_FAILS(own(), SetupFailure, "inner");
}

TEST_CASE("a PotentialValue holds move-only values, and never success without a value") {
  PotentialValue<std::unique_ptr<int>> result = std::make_unique<int>(4);
  *result.ref() += 1;
  CHECK(*result.releaseValue() == 5);
  CHECK_FAILS(PotentialValue<int>(Status::OK()), ImplementationError, "without a value");
}

}  // namespace
}  // namespace ferry::test
