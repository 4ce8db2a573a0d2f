#pragma once

#include <ferry/to_tensor.hpp>

#include "picture.hpp"

// A reference for resizing, in doubles, written from the manual's definitions and not from Ferry's code.
namespace ferry::test {

/// Describes the first sample that is not the source's, resized, rounded to the nearest level; or is empty. With a
/// `rowStep` it looks at some samples of every so many rows.
std::string firstResizeMismatch(const Picture& actual, const Picture& source, const ResizeOptions& options,
                                std::size_t rowStep = 1);

/// One picture of a tensor.
struct TensorPicture {
  std::function<double(std::size_t index)> elementAt;
  /// The relative error of rounding to the element's type. Without one they are bytes.
  std::optional<double> precision;
};

TensorPicture pictureIn(std::span<const std::uint8_t> elements);
TensorPicture pictureIn(std::span<const Half> elements);
TensorPicture pictureIn(std::span<const BFloat16> elements);
TensorPicture pictureIn(std::span<const float> elements);

/// The same for that, at every so many elements.
std::string firstResizeMismatch(const TensorPicture& actual, const Picture& source, const TensorSpec& spec,
                                std::size_t elementStep = 1);

}  // namespace ferry::test
