#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <type_traits>

#include <ferry/potential_value.hpp>

// The linker sends every call from common/ to a backend through here; see wrap_seam.py. None of it is in the library.
namespace ferry::test {

inline constexpr std::string_view kInjected = "an injected fault";

struct Fault {
  /// Counts the calls that can fail, from 0.
  std::size_t call = 0;
  /// Whether all later calls fail too, as when memory has run out.
  bool lasts = false;
};

void armFault(Fault fault);
/// Gives the first function that was made to fail, if the fault was reached.
std::optional<std::string_view> disarmFault();

/// How many of the backend's objects exist, by the function that destroys them.
using LiveObjects = std::map<std::string_view, int>;
LiveObjects liveBackendObjects();

/// The functions that have been called so far.
std::set<std::string_view> calledFunctions();

/// One call on its way through the seam. Those that a backend makes to itself are let be.
class SeamCall {
 public:
  explicit SeamCall(std::string_view function);
  SeamCall(const SeamCall&) = delete;
  SeamCall& operator=(const SeamCall&) = delete;
  ~SeamCall();

  Status injectedFailure() const;
  /// Counts the object, if the function makes or destroys one.
  void tookEffect() const;

 private:
  std::string_view function_;
  bool outermost_;
};

template <typename T>
bool holdsSomething(const PotentialValue<T>& result) {
  if constexpr (std::is_pointer_v<T>) {
    return result.ok() && result.value() != nullptr;
  }
  return result.ok();
}

inline bool holdsSomething(const Status& /*status*/) { return false; }

template <typename Real, typename... Arguments>
auto throughSeam(std::string_view function, Real real, Arguments&&... arguments)
    -> std::invoke_result_t<Real, Arguments...> {
  using Result = std::invoke_result_t<Real, Arguments...>;
  const SeamCall call(function);
  if constexpr (std::is_constructible_v<Result, Status>) {
    FERRY_TRY(call.injectedFailure());
    Result result = real(std::forward<Arguments>(arguments)...);
    if (holdsSomething(result)) {
      call.tookEffect();
    }
    return result;
  } else {
    call.tookEffect();
    return real(std::forward<Arguments>(arguments)...);
  }
}

}  // namespace ferry::test
