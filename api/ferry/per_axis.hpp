#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI {

inline constexpr std::size_t kMaxAxes = 6;

/// One value for each axis, outermost first, held in place. Of a list that is too long it keeps the first kMaxAxes and
/// the length, so that the operation which is given it can refuse it.
template <typename T>
class PerAxis {
 public:
  PerAxis() = default;
  PerAxis(std::initializer_list<T> values) { append(values); }
  template <typename Range>
    requires requires(const Range& range) {
      { *range.begin() } -> std::convertible_to<T>;
    }
  PerAxis(const Range& values) {
    append(values);
  }

  void push_back(T value) {
    if (given_ < kMaxAxes) {
      values_[given_] = value;
    }
    ++given_;
  }

  std::size_t size() const { return std::min(given_, kMaxAxes); }
  /// More than `size()` if the list was too long.
  std::size_t sizeGiven() const { return given_; }
  bool empty() const { return given_ == 0; }

  T& operator[](std::size_t axis) { return values_[axis]; }
  const T& operator[](std::size_t axis) const { return values_[axis]; }
  T* begin() { return values_.data(); }
  T* end() { return begin() + size(); }
  const T* begin() const { return values_.data(); }
  const T* end() const { return begin() + size(); }

  bool operator==(const PerAxis&) const = default;

 private:
  template <typename Range>
  void append(const Range& values) {
    for (const auto& value : values) {
      push_back(static_cast<T>(value));
    }
  }

  std::array<T, kMaxAxes> values_{};
  std::size_t given_ = 0;
};

/// In elements.
using Extents = PerAxis<std::size_t>;
/// In elements. A negative stride goes backwards, and 0 stays on one element.
using Strides = PerAxis<std::int64_t>;

}  // namespace ferry::inline FERRY_ABI
