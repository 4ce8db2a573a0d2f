#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// What the two builds of thumbnail.cpp have in common. No type of Ferry's is in it, since each backend has its own.

struct Picture {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<std::uint8_t> rgb;
};

struct Backend {
  const char* name;
  /// Each gives the reason for a failure, or nothing.
  std::string (*start)();
  std::string (*shrink)(Picture& small, const Picture& large);
};

Backend gpuBackend();
Backend cpuBackend();
