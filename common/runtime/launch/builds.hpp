#pragma once

#include <ferry/status.hpp>

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// A list of the builds of a kernel, as an `.inst` file gives it. Only listed builds are compiled. Each is a type with
/// `suits(arguments...)` and `run(encoder, arguments...)`; the first that suits is run, and the last must suit all
/// that is left.
template <typename First, typename... Others>
struct Builds {
  template <typename... Arguments>
  static Status run(Encoder& encoder, const Arguments&... arguments) {
    if constexpr (sizeof...(Others) > 0) {
      if (!First::suits(arguments...)) {
        return Builds<Others...>::run(encoder, arguments...);
      }
    }
    return First::run(encoder, arguments...);
  }
};

}  // namespace ferry::inline FERRY_ABI::detail
