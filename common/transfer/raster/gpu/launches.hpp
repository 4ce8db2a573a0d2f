#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <ferry/detail/kernel_call.hpp>

#include "transfer/raster/executor.hpp"
#include "transfer/raster/gpu/recipes.hpp"

namespace ferry::inline FERRY_ABI::detail {

struct RasterLaunch {
  /// Of its last piece. Those of the others have the same kernel, unit and batch.
  Recipe recipe{};
  bool aligned = false;
  std::int64_t items = 0;
  /// The source whose address each entry of the list of buffers takes.
  std::vector<std::uint32_t> buffers{};
  /// Either its one piece, or where its list is.
  std::variant<kernels::Task, kernels::TableLayout> pieces{};
};

Status enqueueLaunch(Encoder& encoder, const RasterLaunch& launch, const Area& table, const RasterMemory& memory);

}  // namespace ferry::inline FERRY_ABI::detail
