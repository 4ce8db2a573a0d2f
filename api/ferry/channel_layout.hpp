#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <ferry/rearrange.hpp>

// Batches of pictures with any number of channels, in the layouts that inference engines use.
namespace ferry::inline FERRY_ABI {

enum class TensorLayout : std::uint8_t { NCHW, NHWC };

struct BatchShape {
  std::size_t n = 0;
  std::size_t c = 0;
  std::size_t h = 0;
  std::size_t w = 0;

  bool operator==(const BatchShape&) const = default;
};

/// Channels are stored in packs, and the last pack's spare lanes are padding. NCHW has a plane for each pack, whose
/// pixels hold its lanes; NHWC has all packs in each pixel.
struct ChannelLayout {
  TensorLayout order = TensorLayout::NCHW;
  std::size_t pack = 1;

  /// The elements that a batch takes, spare lanes included; SIZE_MAX if that overflows or the pack is 0.
  FERRY_API std::size_t elementsFor(const BatchShape& shape) const;
  bool operator==(const ChannelLayout&) const = default;

  static const ChannelLayout NCHW, NHWC, NC4HW4, NHWC8;
};

inline constexpr ChannelLayout ChannelLayout::NCHW{TensorLayout::NCHW, 1};
inline constexpr ChannelLayout ChannelLayout::NHWC{TensorLayout::NHWC, 1};
inline constexpr ChannelLayout ChannelLayout::NC4HW4{TensorLayout::NCHW, 4};
inline constexpr ChannelLayout ChannelLayout::NHWC8{TensorLayout::NHWC, 8};

enum class BatchAxis : std::uint8_t { N, C, H, W };

namespace detail {

struct BatchRef {
  Operand memory{};
  BatchShape shape{};
  ChannelLayout layout{};
};

FERRY_API RasterJob joinJob(std::string_view name, const BatchRef& dst, std::span<const BatchRef> inputs,
                            BatchAxis axis);

}  // namespace detail

/// A Buffer that holds one batch and nothing else. This is a handle and owns nothing; make one with `batchView`.
template <typename T>
class BatchView {
 public:
  const BatchShape& shape() const { return ref_.shape; }
  const ChannelLayout& layout() const { return ref_.layout; }

  BatchView() = default;
  /// BatchView<T> converts to BatchView<const T>.
  template <detail::MutableFormOf<T> U>
  BatchView(const BatchView<U>& other) : ref_(detail::Access::ref(other)) {}

 private:
  friend detail::Access;
  detail::BatchRef ref_;
};

/// The Buffer, or an owner's, must have `layout.elementsFor(shape)` elements.
template <detail::TypedLinearMemory Memory>
auto batchView(Memory&& buffer, const BatchShape& shape, const ChannelLayout& layout) {
  return detail::Access::make<BatchView<detail::ElementOf<Memory>>>(
      detail::BatchRef{detail::toOperand(buffer), shape, layout});
}

/// Joins batches, each in any layout. The destination's spare lanes become 0, or what `withFill` says.
template <typename T>
Raster<T> concatenate(const BatchView<T>& dst, const std::vector<BatchView<const std::type_identity_t<T>>>& inputs,
                      BatchAxis axis) {
  return detail::rasterOf<T>(detail::joinJob("concatenate", detail::Access::ref(dst), detail::refsOf(inputs), axis));
}

/// Copies a batch into another layout, with spare lanes as in `concatenate`.
template <typename T>
Raster<T> changeLayout(const BatchView<T>& dst, const BatchView<const std::type_identity_t<T>>& src) {
  return detail::rasterOf<T>(
      detail::joinJob("changeLayout", detail::Access::ref(dst), {&detail::Access::ref(src), 1}, BatchAxis::C));
}

}  // namespace ferry::inline FERRY_ABI
