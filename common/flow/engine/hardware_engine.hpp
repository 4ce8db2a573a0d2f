#pragma once

#include "flow/engine/engine.hpp"
#include "runtime/submit/encoder.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// See engine.hpp.
class HardwareFlow {
 public:
  static PotentialValue<HardwareFlow> create(const FlowSpec& spec, std::string_view name);

  Frame luma(std::size_t input) const { return luma_[input].borrow(); }
  static Status prepare(Encoder& /*encoder*/, std::size_t /*input*/) { return Status::OK(); }
  PotentialValue<FlowResult> estimate(Encoder& encoder, const FlowJob& job);

 private:
  Status writeHints(Encoder& encoder, const std::optional<FieldRef>& given) const;

  backend::FlowObject* object_ = nullptr;
  /// Their leases keep the object alive, until the work that is queued at their release is done.
  std::array<UniqueFrame, kFlowInputs> luma_;
  FlowResult result_;
  std::optional<FieldRef> hints_;
};

}  // namespace ferry::inline FERRY_ABI::detail
