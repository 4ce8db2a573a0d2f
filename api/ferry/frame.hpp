#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include <ferry/frame_spec.hpp>
#include <ferry/operand.hpp>
#include <ferry/owners.hpp>

namespace ferry::inline FERRY_ABI {

enum class FrameStorage : std::uint8_t {
  /// Device memory, with a pitch that suits the device.
  Pitched,
  /// A Surface for each plane.
  Surfaces,
  /// Page-locked host memory, packed.
  Pinned,
};

/// Where a plane lies in linear memory.
struct PlanePlace {
  /// Of the top row.
  std::size_t offsetBytes = 0;
  /// It may come from `signedPitch`.
  std::size_t pitchBytes = 0;
};

/// A pitch that may be negative, for a frame that lies bottom-up.
constexpr std::size_t signedPitch(std::ptrdiff_t bytes) { return static_cast<std::size_t>(bytes); }

namespace detail {

struct FrameRef {
  FrameSpec spec{};
  std::array<Area, kMaxPlanes> planes{};
  /// Whether the last row of each plane is the picture's top.
  bool bottomUp = false;

  bool operator==(const FrameRef&) const = default;
};

/// Such a container must not pass for one plane's pixels.
template <typename Given>
concept ListOfPlanes = std::same_as<std::ranges::range_value_t<Given>, Destination> ||
                       std::same_as<std::ranges::range_value_t<Given>, LastingSource>;

FERRY_API PotentialValue<FrameRef> allocateFrame(const FrameSpec& spec, std::string_view name, FrameStorage storage,
                                                 const AllocationSite& site);
FERRY_API Status releaseFrame(const FrameRef& frame);
FERRY_API Status releaseFrameAsync(const FrameRef& frame, Stream stream);
/// Without places, the planes are packed.
FERRY_API PotentialValue<FrameRef> wrapFrame(const FrameSpec& spec, const Operand& memory,
                                             std::span<const PlanePlace> places);
FERRY_API PotentialValue<FrameRef> wrapPlanes(const FrameSpec& spec, std::span<const Operand> planes);
FERRY_API FrameRef cropFrame(const FrameRef& frame, Rect rect);
FERRY_API FrameRef flipFrame(const FrameRef& frame);
/// Pageable stands for both kinds of host memory.
FERRY_API Area planeOf(const FrameRef& frame, std::size_t plane, MemoryKind kind);
FERRY_API PotentialValue<std::span<std::byte>> packedHostBytesOf(const FrameRef& frame);

}  // namespace detail

/// A picture: a FrameSpec and its planes, each in host memory, device memory or a Surface. This is a handle and owns
/// nothing; see UniqueFrame.
template <typename Byte>
class BasicFrame {
  using Memory = std::conditional_t<std::is_const_v<Byte>, LastingSource, Destination>;

 public:
  /// Its elements are made from any kind of memory, and need not be alike.
  using PlaneList = std::vector<Memory>;

  /// Takes memory from a pool. Its contents are unspecified.
  static PotentialValue<BasicFrame> allocate(const FrameSpec& spec, std::string_view name,
                                             FrameStorage storage = FrameStorage::Pitched, Device device = {}) {
    return detail::Access::make<BasicFrame>(detail::allocateFrame(spec, name, storage, device));
  }
  /// Only for a frame from `allocate`. It does not wait.
  Status release() const { return detail::releaseFrame(ref_); }

  /// These two are in the stream's order, as for a Buffer.
  static PotentialValue<BasicFrame> allocateAsync(const FrameSpec& spec, std::string_view name, Stream stream,
                                                  FrameStorage storage = FrameStorage::Pitched) {
    return detail::Access::make<BasicFrame>(detail::allocateFrame(spec, name, storage, stream));
  }
  Status releaseAsync(Stream stream) const { return detail::releaseFrameAsync(ref_, stream); }

  /// A view of linear memory, on the host or the device, that holds the planes packed or else at the given places.
  static PotentialValue<BasicFrame> wrap(const FrameSpec& spec, Memory memory,
                                         const std::vector<PlanePlace>& places = {}) {
    return detail::Access::make<BasicFrame>(detail::wrapFrame(spec, detail::Access::ref(memory), places));
  }

  /// A view of planes that each have their own memory. Of rows or a Surface it takes the top left corner, so they may
  /// be padded; linear memory holds its plane packed.
  template <std::convertible_to<Memory>... Planes>
    requires(!detail::ListOfPlanes<Planes> && ...)
  static PotentialValue<BasicFrame> wrapPlanes(const FrameSpec& spec, Planes&&... planes) {
    const std::array<detail::Operand, sizeof...(Planes)> operands{
        detail::Access::ref(Memory(std::forward<Planes>(planes)))...};
    return detail::Access::make<BasicFrame>(detail::wrapPlanes(spec, operands));
  }

  /// The same where the number of planes is known only at run time.
  static PotentialValue<BasicFrame> wrapPlanes(const FrameSpec& spec, const PlaneList& planes) {
    std::vector<detail::Operand> operands;
    operands.reserve(planes.size());
    for (const Memory& plane : planes) {
      operands.push_back(detail::Access::ref(plane));
    }
    return detail::Access::make<BasicFrame>(detail::wrapPlanes(spec, operands));
  }

  const FrameSpec& spec() const { return ref_.spec; }
  PixelFormat format() const { return ref_.spec.format; }
  std::size_t width() const { return ref_.spec.width; }
  std::size_t height() const { return ref_.spec.height; }
  /// Whether the picture's top is the last row in memory.
  bool isBottomUp() const { return ref_.bottomUp; }
  /// False for a default handle, a bad view, and after release.
  bool wasAllocated() const { return detail::isLive(ref_.planes[0].memory); }

  // These views never fail. A bad one is a handle that every operation rejects, with the reason.

  /// It must not split a chroma sample. A Bayer frame's pattern follows the crop.
  BasicFrame crop(Rect rect) const { return detail::Access::make<BasicFrame>(detail::cropFrame(ref_, rect)); }
  /// The same samples with another meaning.
  BasicFrame tagged(ColourTags colour) const {
    BasicFrame view = crop({0, 0, width(), height()});
    view.ref_.spec.colour = colour;
    return view;
  }
  /// The picture upside down. A Bayer frame's pattern follows it, and 4:2:0 must have an even height.
  BasicFrame flipped() const { return detail::Access::make<BasicFrame>(detail::flipFrame(ref_)); }
  /// These three have their rows in the order of memory; see `isBottomUp`.
  BasicBuffer2D<Byte> pitchedPlane(std::size_t plane) const {
    return planeAs<BasicBuffer2D<Byte>>(plane, detail::MemoryKind::Device);
  }
  BasicHost2D<Byte> hostPlane(std::size_t plane) const {
    return planeAs<BasicHost2D<Byte>>(plane, detail::MemoryKind::Pageable);
  }
  BasicSurfaceView<Byte> surfacePlane(std::size_t plane) const {
    return planeAs<BasicSurfaceView<Byte>>(plane, detail::MemoryKind::Image);
  }
  BasicFrame<const Byte> as_const() const { return *this; }

  /// All of a frame that lies packed in host memory, as one with FrameStorage::Pinned does.
  PotentialValue<std::span<Byte>> hostBytes() const {
    FERRY_TRY_ASSIGN(const std::span<Byte> bytes, detail::packedHostBytesOf(ref_));
    return bytes;
  }

  BasicFrame() = default;
  /// Frame converts to ConstFrame, and a UniqueFrame to either.
  template <detail::MutableFormOf<Byte> U>
  BasicFrame(const BasicFrame<U>& other) : ref_(detail::Access::ref(other)) {}
  template <std::same_as<BasicFrame<std::byte>> Handle>
  BasicFrame(const Unique<Handle>& owner) : ref_(detail::Access::ref(owner.borrow())) {}

  bool operator==(const BasicFrame&) const = default;

 private:
  friend detail::Access;

  template <typename View>
  View planeAs(std::size_t plane, detail::MemoryKind kind) const {
    return detail::Access::make<View>(detail::planeOf(ref_, plane, kind));
  }

  detail::FrameRef ref_;
};

using Frame = BasicFrame<std::byte>;
using ConstFrame = BasicFrame<const std::byte>;
using UniqueFrame = Unique<Frame>;

inline PotentialValue<UniqueFrame> uniqueFrame(const FrameSpec& spec, std::string_view name,
                                               FrameStorage storage = FrameStorage::Pitched, Device device = {}) {
  return UniqueFrame::adopt(Frame::allocate(spec, name, storage, device));
}

inline PotentialValue<UniqueFrame> uniqueFrameAsync(const FrameSpec& spec, std::string_view name, Stream stream,
                                                    FrameStorage storage = FrameStorage::Pitched) {
  return UniqueFrame::adoptAsync(Frame::allocateAsync(spec, name, stream, storage), stream);
}

/// Copies every plane between frames of one format and size, wherever they lie. Colour tags are not looked at.
FERRY_API Status memcpyAsync(const Frame& dst, const ConstFrame& src, Stream stream);
FERRY_API Status memcpyBlocking(const Frame& dst, const ConstFrame& src, std::optional<Stream> stream = {});

/// Sets every pixel to the colour, in the frame's own format, matrix and range.
FERRY_API Status fillAsync(const Frame& dst, Rgba colour, Stream stream);
FERRY_API Status fillBlocking(const Frame& dst, Rgba colour, std::optional<Stream> stream = {});

}  // namespace ferry::inline FERRY_ABI
