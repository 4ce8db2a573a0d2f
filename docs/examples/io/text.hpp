#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace examples {

inline std::string inLowerCase(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return text;
}

}  // namespace examples
