#pragma once

#include <cstdint>
#include <string_view>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// 64-bit FNV-1a. Unlike std::hash it is the same in every build, so it may be stored.
constexpr std::uint64_t stableHash(std::string_view bytes, std::uint64_t hash = 0xCBF29CE484222325) {
  for (const char byte : bytes) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }
  return hash;
}

}  // namespace ferry::inline FERRY_ABI::detail
