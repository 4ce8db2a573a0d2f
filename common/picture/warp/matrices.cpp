#include "picture/warp/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/errors.hpp"
#include "base/matrix.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Whether the determinant is lost in the rounding of its own terms. That does not depend on the units.
bool isSingular(const Matrix3& matrix) {
  double terms = 0;
  for (std::size_t column = 0; column < 3; ++column) {
    const std::size_t next = (column + 1) % 3;
    const std::size_t last = (column + 2) % 3;
    terms += std::abs(matrix[0][column]) *
             (std::abs(matrix[1][next] * matrix[2][last]) + std::abs(matrix[1][last] * matrix[2][next]));
  }
  const bool regular = std::abs(determinantOf(matrix)) > 1e-13 * terms;
  return !regular;
}

std::string listOf(std::span<const double> elements) {
  std::string text;
  for (const double element : elements) {
    text += fmt::format("{}{}", text.empty() ? "" : ", ", element);
  }
  return text;
}

PotentialValue<kernels::Homography> homographyFrom(const Matrix3& matrix, MatrixDirection direction,
                                                   std::span<const double> given) {
  if (direction > MatrixDirection::OutputToSource) {
    return invalid("{} is no MatrixDirection", static_cast<int>(direction));
  }
  if (!std::ranges::all_of(given, [](double element) { return std::isfinite(element); })) {
    return invalid("the matrix ({}) is not finite", listOf(given));
  }
  if (isSingular(matrix)) {
    return invalid("the matrix ({}) is singular", listOf(given));
  }
  const Matrix3 toSource = direction == MatrixDirection::SourceToOutput ? inverseOf(matrix) : matrix;
  // A perspective matrix may come at a scale that floats cannot hold.
  const double scale = std::ranges::max(toSource[2], {}, [](double element) { return std::abs(element); });
  kernels::Homography homography{};
  for (std::size_t index = 0; const auto& [ofX, ofY, offset] : toSource) {
    if (const bool fits = std::hypot(ofX, ofY, offset) / std::abs(scale) < double{std::numeric_limits<float>::max()};
        !fits) {
      return invalid("the matrix ({}) is too near to singular for single precision", listOf(given));
    }
    homography.rows[index++] = {static_cast<float>(ofX / scale), static_cast<float>(ofY / scale),
                                static_cast<float>(offset / scale), 0};
  }
  return homography;
}

}  // namespace

PotentialValue<kernels::Homography> homographyOf(const AffineMatrix& matrix) {
  const auto elementAt = [&](std::size_t row, std::size_t column) {
    return row < 2 ? matrix.rows[3 * row + column] : kIdentity[row][column];
  };
  return homographyFrom(matrixOf(elementAt), matrix.direction, matrix.rows);
}

PotentialValue<kernels::Homography> homographyOf(const PerspectiveMatrix& matrix) {
  // Its scale means nothing, and must not take its determinant out of a double's range.
  int exponent = 0;
  std::frexp(std::ranges::max(matrix.rows, {}, [](double element) { return std::abs(element); }), &exponent);
  const auto elementAt = [&](std::size_t row, std::size_t column) {
    return std::ldexp(matrix.rows[3 * row + column], -exponent);
  };
  return homographyFrom(matrixOf(elementAt), matrix.direction, matrix.rows);
}

}  // namespace ferry::inline FERRY_ABI::detail
