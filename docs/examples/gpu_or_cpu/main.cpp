// One program that uses the GPU where there is one, and else the CPU. It starts on a machine with neither NVIDIA's
// driver nor the CUDA toolkit. It shrinks a ramp to four pixels, and prints the backend and their levels.

#include <cstdlib>
#include <iostream>

#include "thumbnail.hpp"

int main() {
  Picture ramp{256, 16, {}};
  for (std::size_t pixel = 0; pixel < ramp.width * ramp.height; ++pixel) {
    ramp.rgb.insert(ramp.rgb.end(), 3, static_cast<std::uint8_t>(pixel % ramp.width / 2 * 2));
  }
  Picture small{4, 1, std::vector<std::uint8_t>(12)};

  for (const Backend& backend : {gpuBackend(), cpuBackend()}) {
    if (const std::string reason = backend.start(); !reason.empty()) {
      std::cerr << "not " << backend.name << ": " << reason << '\n';
      continue;
    }
    if (const std::string reason = backend.shrink(small, ramp); !reason.empty()) {
      std::cerr << reason << '\n';
      return EXIT_FAILURE;
    }
    std::cout << backend.name << ':';
    for (std::size_t x = 0; x < small.width; ++x) {
      std::cout << ' ' << int{small.rgb[3 * x]};
    }
    std::cout << '\n';
    return EXIT_SUCCESS;
  }
  return EXIT_FAILURE;
}
