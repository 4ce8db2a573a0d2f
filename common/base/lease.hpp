#pragma once

#include <memory>
#include <utility>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// Keeps something alive.
using Lease = std::shared_ptr<const void>;

/// Calls the function when the last copy is dropped.
template <typename Function>
Lease leaseEndingWith(Function function) {
  static constexpr char kNotNull = 0;
  return {&kNotNull, [function = std::move(function)](const void* /*unused*/) mutable { function(); }};
}

}  // namespace ferry::inline FERRY_ABI::detail
