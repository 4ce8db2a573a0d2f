#pragma once

#include <fmt/core.h>
#include <nanobind/nanobind.h>

#include <concepts>
#include <memory>
#include <string>
#include <utility>

#include <ferry/potential_value.hpp>

// Exceptions and the GIL. All of the binding runs with the GIL, unless it says otherwise.
namespace ferry::python {

namespace nb = nanobind;

/// As the exception of ferry._errors that suits its type.
[[noreturn]] void raise(const Status& failure);

template <typename... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> format, Values&&... values) {
  raise({Origin::Input, ErrType::InvalidConfiguration, fmt::format(format, std::forward<Values>(values)...)});
}

inline void check(const Status& status) {
  if (!status.ok()) {
    raise(status);
  }
}

template <typename T>
T take(PotentialValue<T> result) {
  check(result.status());
  return result.releaseValue();
}

/// Keeps something of another library's alive. It must be dropped with the GIL.
using Owner = std::shared_ptr<const void>;

inline Owner ownerOf(nb::handle object) { return std::make_shared<nb::object>(nb::borrow(object)); }

/// Other Python threads run during its life.
class GilReleased {
 public:
  GilReleased() : thread_(PyEval_SaveThread()) {}
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased() { resume(thread_); }

 private:
  static void resume(PyThreadState* thread);

  PyThreadState* thread_;
};

template <std::invocable Work>
auto withoutGil(const Work& work) {
  const GilReleased released;
  return work();
}

}  // namespace ferry::python
