#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace tools {

inline std::string inLowerCase(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return text;
}

}  // namespace tools
