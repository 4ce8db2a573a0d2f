#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <ferry/frame.hpp>

namespace ferry::inline FERRY_ABI {

/// Device needs the capability `devicePointers`.
enum class Residence : std::uint8_t { Host, Device };

struct ForeignPlane {
  void* topRow = nullptr;
  /// Negative in every plane, or in none.
  std::ptrdiff_t pitchBytes = 0;
};

inline constexpr std::size_t kMaxHeldFrames = 32;

/// A picture in the memory of a decoder, a camera or another library.
struct ForeignFrame {
  /// Of the visible part.
  FrameSpec spec{};
  std::array<ForeignPlane, kMaxPlanes> planes{};
  /// Keeps the memory valid and unchanged. It is dropped in a later call of Ferry's, on any thread.
  std::shared_ptr<const void> owner{};
  Residence residence = Residence::Host;
  bool writable = false;
  /// The pixels before the visible part. They must not split a chroma sample.
  std::size_t cropLeft = 0;
  std::size_t cropTop = 0;
  /// The import waits while this many dropped frames are held for their work, so that a decoder cannot run away.
  std::size_t maxHeld = kMaxHeldFrames;
};

namespace detail {
struct ImportedFrameRef {
  FrameRef view{};
  MemoryRef allocation{};
  bool writable = false;
};
}  // namespace detail

/// A ForeignFrame as a frame, with no copy. When this is dropped its views go stale, and the owner is dropped once the
/// work that is queued by then is done.
class FERRY_API ImportedFrame {
 public:
  static PotentialValue<ImportedFrame> create(ForeignFrame frame, std::string_view name, Device device = {});

  const FrameSpec& spec() const { return ref_.view.spec; }
  ConstFrame view() const { return detail::Access::make<ConstFrame>(ref_.view); }
  operator ConstFrame() const { return view(); }
  /// Refused unless the frame was writable.
  PotentialValue<Frame> writableView() const;

  ImportedFrame() = default;
  ImportedFrame(ImportedFrame&& other) noexcept : ref_(std::exchange(other.ref_, {})) {}
  ImportedFrame& operator=(ImportedFrame&& other) noexcept {
    ImportedFrame taken(std::move(other));
    std::swap(ref_, taken.ref_);
    return *this;
  }
  ~ImportedFrame();

 private:
  friend detail::Access;
  detail::ImportedFrameRef ref_;
};

}  // namespace ferry::inline FERRY_ABI
