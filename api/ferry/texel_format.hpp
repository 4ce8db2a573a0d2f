#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI {

/// Kernels see U8 and U16 channels as floats from 0 to 1.
enum class ChannelType : std::uint8_t { U8, U16, F16, F32 };

/// What one texel of a Surface holds: 1, 2 or 4 channels of one type.
struct TexelFormat {
  ChannelType type = ChannelType::U8;
  int channels = 1;

  constexpr std::size_t channelBytes() const {
    if (type == ChannelType::U8) {
      return 1;
    }
    return type == ChannelType::F32 ? 4 : 2;
  }
  constexpr std::size_t bytes() const { return channelBytes() * static_cast<std::size_t>(channels); }
  /// The name of the constant, such as "RGBA8".
  FERRY_API std::string name() const;
  bool operator==(const TexelFormat&) const = default;

  static const TexelFormat R8, RG8, RGBA8, R16, RG16, RGBA16, R16F, RG16F, RGBA16F, R32F, RG32F, RGBA32F;
};

inline constexpr TexelFormat TexelFormat::R8{ChannelType::U8, 1};
inline constexpr TexelFormat TexelFormat::RG8{ChannelType::U8, 2};
inline constexpr TexelFormat TexelFormat::RGBA8{ChannelType::U8, 4};
inline constexpr TexelFormat TexelFormat::R16{ChannelType::U16, 1};
inline constexpr TexelFormat TexelFormat::RG16{ChannelType::U16, 2};
inline constexpr TexelFormat TexelFormat::RGBA16{ChannelType::U16, 4};
inline constexpr TexelFormat TexelFormat::R16F{ChannelType::F16, 1};
inline constexpr TexelFormat TexelFormat::RG16F{ChannelType::F16, 2};
inline constexpr TexelFormat TexelFormat::RGBA16F{ChannelType::F16, 4};
inline constexpr TexelFormat TexelFormat::R32F{ChannelType::F32, 1};
inline constexpr TexelFormat TexelFormat::RG32F{ChannelType::F32, 2};
inline constexpr TexelFormat TexelFormat::RGBA32F{ChannelType::F32, 4};

}  // namespace ferry::inline FERRY_ABI
