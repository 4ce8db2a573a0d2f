#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include <ferry/frame.hpp>
#include <ferry/handle_types.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// All that goes through a FrameChannel's socket. Both ends are on one machine.
struct ChannelMessage {
  enum class Kind : std::uint8_t {
    /// It comes with the frame's descriptor.
    FirstTurn,
    Turn,
    /// The frame was dropped.
    Forget,
  };

  /// The last character is the version.
  static constexpr std::array<char, 8> kSignature{'F', 'e', 'r', 'r', 'y', 'C', 'h', '1'};

  std::array<char, 8> signature = kSignature;
  std::uint64_t id = 0;
  std::uint64_t tag = 0;
  Kind kind = Kind::Forget;
  // The rest is for a first turn.
  MemoryHandleType handleType{};
  PixelFormat format{};
  ColourMatrix matrix{};
  ColourRange range{};
  ChromaSiting siting{};
  std::array<char, 38> deviceUuid{};
  // Release 0.1 sends zeros in these four, and ignores them.
  TransferFunction transfer{};
  ColourPrimaries primaries{};
  AlphaMode alpha{};
  Scan scan{};
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::uint64_t bytes = 0;
  std::array<PlanePlace, kMaxPlanes> places{};
};

static_assert(std::has_unique_object_representations_v<ChannelMessage>, "padding would send uninitialised bytes");

}  // namespace ferry::inline FERRY_ABI::detail
