#pragma once

#include <charconv>
#include <cstddef>
#include <string_view>
#include <utility>

#include <ferry/potential_value.hpp>

#include "io/errors.hpp"

namespace tools {

inline constexpr std::size_t kMaxVideoSide = 65536;
inline constexpr std::size_t kMaxVideoPixels = std::size_t{1} << 29U;

inline ferry::Status checkVideoSize(std::string_view file, std::size_t width, std::size_t height) {
  if (width == 0 || height == 0 || width > kMaxVideoSide || height > kMaxVideoSide ||
      width * height > kMaxVideoPixels) {
    return inputError(file, "the size {}x{} is not from 1 to {} a side with {} pixels at most", width, height,
                      kMaxVideoSide, kMaxVideoPixels);
  }
  return ferry::Status::OK();
}

/// The width and height of an option such as --size.
inline ferry::PotentialValue<std::pair<std::size_t, std::size_t>> parseSize(std::string_view text,
                                                                            std::string_view option = "--size") {
  std::size_t width = 0;
  std::size_t height = 0;
  const auto [cross, widthError] = std::from_chars(text.begin(), text.end(), width);
  const auto [end, heightError] = std::from_chars(cross == text.end() ? cross : cross + 1, text.end(), height);
  if (widthError != std::errc{} || heightError != std::errc{} || *cross != 'x' || end != text.end()) {
    return inputError(option, "'{}' is not like 1920x1080", text);
  }
  FERRY_TRY(checkVideoSize(option, width, height));
  return std::pair(width, height);
}

}  // namespace tools
