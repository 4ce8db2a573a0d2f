#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <ferry/channel_layout.hpp>
#include <ferry/frame.hpp>
#include <ferry/half.hpp>
#include <ferry/resize.hpp>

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

  constexpr std::size_t channelCount() const {
    if (channels == TensorChannels::Gray) {
      return 1;
    }
    return channels == TensorChannels::RGB || channels == TensorChannels::BGR ? 3 : 4;
  }
  constexpr std::size_t elementsPerPicture() const { return width * height * channelCount(); }
};

/// A frame, or any rectangle of one: unlike `Frame::crop`, this may split chroma samples.
struct TensorInput {
  template <std::convertible_to<ConstFrame> Picture>
  TensorInput(const Picture& picture, std::optional<Rect> region = {}) : frame(picture), crop(region) {}

  ConstFrame frame;
  std::optional<Rect> crop;
};

inline constexpr std::size_t kMaxTensorBatch = 65535;

namespace detail {

template <typename T>
concept TensorElement = std::same_as<T, std::uint8_t> || std::same_as<T, Half> || std::same_as<T, float>;

/// The element's size tells its type.
FERRY_API Status toTensor(const Destination& dst, std::span<const TensorInput> inputs, const TensorSpec& spec,
                          Stream stream);

}  // namespace detail

/// Crops, converts, resizes and normalises frames of any sizes and formats into a batch at the start of `dst`, which is
/// a Buffer of std::uint8_t, Half or float, or an owner of one. Frames in device buffers take one launch together;
/// docs/frames.md has the exceptions.
template <detail::Writable Tensor>
  requires detail::TensorElement<detail::ElementOf<Tensor>>
Status toTensor(Tensor&& dst, const std::vector<TensorInput>& inputs, const TensorSpec& spec, Stream stream) {
  return detail::toTensor(dst, inputs, spec, stream);
}

}  // namespace ferry::inline FERRY_ABI
