#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <ferry/buffer.hpp>
#include <ferry/channel_layout.hpp>
#include <ferry/device_boxes.hpp>
#include <ferry/frame.hpp>
#include <ferry/half.hpp>
#include <ferry/resize.hpp>
#include <ferry/warp.hpp>

namespace ferry::inline FERRY_ABI {

enum class TensorChannels : std::uint8_t { RGB, BGR, RGBA, BGRA, Gray };

/// One picture of a packed batch. An element is (value * scale - mean) / deviation, where a value runs from 0 to 255 at
/// any depth of the source. Padding is normalised like any other pixel.
struct TensorSpec {
  std::size_t width = 0;
  std::size_t height = 0;
  TensorLayout layout = TensorLayout::NCHW;
  TensorChannels channels = TensorChannels::RGB;
  ResizeOptions resize{};
  float scale = 1;
  /// In the order of the tensor's channels.
  std::array<float, 4> mean{0, 0, 0, 0};
  std::array<float, 4> deviation{1, 1, 1, 1};
  /// What the values mean before they are normalised, as in ColourTags.
  TransferFunction transfer = TransferFunction::Unspecified;
  ColourPrimaries primaries = ColourPrimaries::Unspecified;

  constexpr std::size_t channelCount() const {
    if (channels == TensorChannels::Gray) {
      return 1;
    }
    return channels == TensorChannels::RGB || channels == TensorChannels::BGR ? 3 : 4;
  }
  constexpr std::size_t elementsPerPicture() const { return width * height * channelCount(); }
};

/// A frame, or any rectangle of one: unlike `Frame::crop`, this may split chroma samples and cross the frame's edges.
struct TensorInput {
  template <std::convertible_to<ConstFrame> Picture>
  TensorInput(const Picture& picture, std::optional<Rect> region = {}) : frame(picture), crop(region) {}
  template <std::convertible_to<ConstFrame> Picture, std::same_as<RectF> Region>
  TensorInput(const Picture& picture, const Region& region) : frame(picture), box(region) {}
  template <std::convertible_to<ConstFrame> Picture, std::same_as<ResizeOptions> Options>
  TensorInput(const Picture& picture, const Options& options) : frame(picture), resize(options) {}
  template <std::convertible_to<ConstFrame> Picture, std::same_as<AffineMatrix> Matrix>
  TensorInput(const Picture& picture, const Matrix& matrix) : frame(picture), affine(matrix) {}
  template <std::convertible_to<ConstFrame> Picture, std::same_as<Orientation> Turn>
  TensorInput(const Picture& picture, Turn turn) : frame(picture), orientation(turn) {}

  ConstFrame frame;
  /// Either this or `box` takes the place of the options' crop. A negative x or y that was cast to std::size_t counts
  /// as negative.
  std::optional<Rect> crop{};
  std::optional<RectF> box{};
  /// In place of all of the spec's.
  std::optional<ResizeOptions> resize{};
  /// In place of the options' own.
  std::optional<Orientation> orientation{};
  /// The picture is then what `warpAffine` makes of the frame. Of the options only the filter, the padding and the tone
  /// count, and the filter is Nearest, Bilinear or Bicubic. The input can then have no crop, box or orientation.
  std::optional<AffineMatrix> affine{};
};

inline constexpr std::size_t kMaxTensorBatch = 65535;

namespace detail {

template <typename T>
concept TensorElement =
    std::same_as<T, std::uint8_t> || std::same_as<T, Half> || std::same_as<T, BFloat16> || std::same_as<T, float>;

enum class TensorType : std::uint8_t { Byte, Half, BFloat, Float };

template <TensorElement T>
consteval TensorType tensorTypeOf() {
  if (sizeof(T) == 2) {
    return std::same_as<T, Half> ? TensorType::Half : TensorType::BFloat;
  }
  return sizeof(T) == 1 ? TensorType::Byte : TensorType::Float;
}

FERRY_API Status toTensor(const Destination& dst, TensorType type, std::span<const TensorInput> inputs,
                          const TensorSpec& spec, Stream stream);
FERRY_API Status boxesToTensor(const Destination& dst, TensorType type, const ConstFrame& frame,
                               const DeviceBoxes& boxes, const TensorSpec& spec, Stream stream);
FERRY_API Status fromTensor(const Frame& dst, const Source& src, TensorType type, const TensorSpec& spec,
                            Stream stream);

}  // namespace detail

/// Crops, converts, resizes and normalises frames of any sizes and formats into a batch at the start of `dst`, which is
/// a Buffer of std::uint8_t, Half, BFloat16 or float, or an owner of one. Frames in device buffers take one launch
/// together; docs/scaling.md has the exceptions.
template <detail::Writable Tensor>
  requires detail::TensorElement<detail::ElementOf<Tensor>>
Status toTensor(Tensor&& dst, const std::vector<TensorInput>& inputs, const TensorSpec& spec, Stream stream) {
  return detail::toTensor(dst, detail::tensorTypeOf<detail::ElementOf<Tensor>>(), inputs, spec, stream);
}

/// `toTensor` for boxes of one frame that the host has not seen. The batch has a picture for each of their capacity,
/// and each box is the crop of its picture. A picture is all padding if it is past the count, or if its box is empty,
/// is not finite or passes kMaxCropOverhang.
template <detail::Writable Tensor>
  requires detail::TensorElement<detail::ElementOf<Tensor>>
Status boxesToTensor(Tensor&& dst, const ConstFrame& frame, const DeviceBoxes& boxes, const TensorSpec& spec,
                     Stream stream) {
  return detail::boxesToTensor(dst, detail::tensorTypeOf<detail::ElementOf<Tensor>>(), frame, boxes, spec, stream);
}

/// The inverse of `toTensor`, from the picture at the start of `src`: it undoes the normalisation, and takes the
/// picture back to where the spec's fit, crop and place would have taken it from. The rest of the frame is padding.
template <detail::Readable Tensor>
  requires detail::TensorElement<std::remove_const_t<detail::ElementOf<Tensor>>>
Status fromTensor(const Frame& dst, Tensor&& src, const TensorSpec& spec, Stream stream) {
  return detail::fromTensor(dst, src, detail::tensorTypeOf<std::remove_const_t<detail::ElementOf<Tensor>>>(), spec,
                            stream);
}

}  // namespace ferry::inline FERRY_ABI
