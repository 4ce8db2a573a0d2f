#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <ferry/operand.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// One side of an operation on its way from what the caller gave to a checked Area.
struct Side {
  Operand operand;
  /// How messages refer to it, such as "the destination".
  std::string_view role;

  const Layout2D& layout() const { return operand.area.layout; }
  bool hasRows() const { return operand.sizing == Sizing::Rows; }
  /// Its role and its name.
  std::string label() const;

  Status checkLive() const;
  /// The layout of its first `bytes`, or of all of it.
  PotentialValue<Layout2D> extent(std::optional<std::size_t> bytes) const;
  /// Its memory in that shape: its own first rows, or linear memory as packed rows. Host memory that turns out to be
  /// page-locked is marked so. Where it has rows, the width must be theirs.
  PotentialValue<Area> shapedAs(const Layout2D& shape) const;
};

inline Side sideOf(const Destination& dst) { return {Access::ref(dst), "the destination"}; }
inline Side sideOf(const Source& src) { return {Access::ref(src), "the source"}; }

}  // namespace ferry::inline FERRY_ABI::detail
