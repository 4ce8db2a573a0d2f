#pragma once

#include <cstddef>
#include <string_view>

#include "io/errors.hpp"

namespace examples {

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

}  // namespace examples
