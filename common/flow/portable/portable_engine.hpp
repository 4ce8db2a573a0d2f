#pragma once

#include <string>

#include "flow/portable/pyramid.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// See engine.hpp, and the kernels in portable/ for the method.
class PortableFlow {
 public:
  static PotentialValue<PortableFlow> create(const FlowSpec& spec, std::string_view name);

  Frame luma(std::size_t input) const { return luma_[input].borrow(); }
  Status prepare(Encoder& encoder, std::size_t input) const;
  PotentialValue<FlowResult> estimate(Encoder& encoder, const FlowJob& job);

 private:
  Status allocateAll(const FlowSpec& spec, std::string_view name);
  /// Packed cells over the window, on that level's grid, from `firstRow` on.
  PlacedField fieldIn(const Area& memory, CellKind kind, std::size_t grid, std::size_t firstRow = 0) const;
  PlacedField hintField(int index) const;

  /// The part of the picture that is worked on.
  Rect window_;
  FlowSearch search_;
  std::array<UniqueFrame, kFlowInputs> luma_;
  std::array<Pyramid, kFlowInputs> pyramids_;
  std::vector<UniqueBuffer<std::byte>> memory_;
  FlowResult last_;
};

}  // namespace ferry::inline FERRY_ABI::detail
