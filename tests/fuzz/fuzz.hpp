#pragma once

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include <ferry/ferry.hpp>

namespace ferry::fuzz {

/// Each target defines this.
void tryInput(std::string_view input);

inline void require(bool holds, std::string_view what) {
  if (!holds) {
    std::cerr << "it does not hold that " << what << '\n';
    std::abort();
  }
}

/// Reads an input as numbers: mostly small ones, and now and then those at which arithmetic breaks.
class Numbers {
 public:
  explicit Numbers(std::string_view input) : rest_(input) {}

  bool empty() const { return rest_.empty(); }

  std::uint8_t byte() {
    const auto first = static_cast<std::uint8_t>(rest_.empty() ? 0 : rest_.front());
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return first;
  }

  std::uint64_t size() {
    const std::uint64_t first = byte();
    if (first < 128) {
      return first;
    }
    const std::uint64_t power = std::uint64_t{1} << (first % 64);
    return (first < 192 ? power : 0 - power) + static_cast<std::uint64_t>(static_cast<std::int8_t>(byte()));
  }

  std::int64_t stride() { return static_cast<std::int64_t>(size()); }

 private:
  std::string_view rest_;
};

}  // namespace ferry::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each target is one file.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t bytes) {
  ferry::fuzz::tryInput({data, bytes});
  return 0;
}
