#pragma once

#include <array>
#include <cstddef>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// Row by row.
using Matrix3 = std::array<std::array<double, 3>, 3>;

inline constexpr Matrix3 kIdentity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

template <typename ElementAt>
constexpr Matrix3 matrixOf(const ElementAt& elementAt) {
  Matrix3 matrix{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      matrix[row][column] = elementAt(row, column);
    }
  }
  return matrix;
}

constexpr Matrix3 transposeOf(const Matrix3& matrix) {
  return matrixOf([&](std::size_t row, std::size_t column) { return matrix[column][row]; });
}

constexpr Matrix3 productOf(const Matrix3& left, const Matrix3& right) {
  return matrixOf([&](std::size_t row, std::size_t column) {
    return left[row][0] * right[0][column] + left[row][1] * right[1][column] + left[row][2] * right[2][column];
  });
}

constexpr Matrix3 cofactorsOf(const Matrix3& matrix) {
  return matrixOf([&](std::size_t row, std::size_t column) {
    const auto at = [&](std::size_t down, std::size_t across) {
      return matrix[(row + down) % 3][(column + across) % 3];
    };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  });
}

constexpr double determinantOf(const Matrix3& matrix) {
  return productOf(matrix, transposeOf(cofactorsOf(matrix)))[0][0];
}

/// Of one that is not singular.
constexpr Matrix3 inverseOf(const Matrix3& matrix) {
  const Matrix3 cofactors = cofactorsOf(matrix);
  const double determinant = determinantOf(matrix);
  return matrixOf([&](std::size_t row, std::size_t column) { return cofactors[column][row] / determinant; });
}

}  // namespace ferry::inline FERRY_ABI::detail
