#include "runtime/hazard/checking.hpp"

#include <cstdlib>

#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

std::string_view wantedChecks() {
  const char* const wanted = std::getenv("FERRY_CHECK");
  return wanted != nullptr ? wanted : "";
}

}  // namespace

bool environmentAsksForHazards() { return wantedChecks() == "hazards"; }

Status checkSettingOfChecks() {
  if (wantedChecks().empty() || environmentAsksForHazards()) {
    return Status::OK();
  }
  return failure(ErrType::SetupFailure, "FERRY_CHECK is '{}', and must be 'hazards' or empty", wantedChecks());
}

}  // namespace ferry::inline FERRY_ABI::detail
