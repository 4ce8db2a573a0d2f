#pragma once

#include <string>
#include <string_view>

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// The unqualified name in the compiler's text for a template argument, such as "... [with auto F = a::blur]".
inline std::string_view nameIn(std::string_view decoratedName) {
  const std::string_view qualified = decoratedName.substr(0, decoratedName.find_last_not_of("])") + 1);
  return qualified.substr(qualified.find_last_of(" :&") + 1);
}

/// With the compile-time constants, if there are any: "blur<3,1>".
inline std::string variantName(const Kernel& kernel) {
  std::string constants;
  for (const Parameter& parameter : kernel.parameters) {
    if (parameter.kind == ParameterKind::Constant) {
      constants += (constants.empty() ? '<' : ',') + std::to_string(parameter.constant);
    }
  }
  return std::string(nameIn(kernel.decoratedName)) + constants + (constants.empty() ? "" : ">");
}

}  // namespace ferry::inline FERRY_ABI::detail
