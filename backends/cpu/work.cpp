#include <ferry/backend/kernel_code.hpp>

#include "base/host/host_copy.hpp"
#include "base/host/parallel.hpp"
#include "base/layout/area.hpp"
#include "worker.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

void runKernel(const BoundKernel& kernel, const Range& range) {
  const auto size = [](std::int64_t extent) { return static_cast<std::size_t>(extent); };
  const std::size_t blockWidth = std::min(size(range.x), size(range.group.x) * kGroupsPerBlock);
  const std::size_t blockItems = size(range.group.x) * size(range.group.y) * kGroupsPerBlock;
  const detail::Tiling blocks({size(range.x), size(range.y)}, blockWidth, blockItems / blockWidth);
  detail::parallelFor(blocks.count() * size(range.z), [&](std::size_t index) {
    const auto [x, y, width, height] = blocks[index % blocks.count()];
    kernel({static_cast<int>(x), static_cast<int>(x + width), static_cast<int>(y), static_cast<int>(y + height),
            static_cast<int>(index / blocks.count())});
  });
}

}  // namespace

Status copy(StreamObject* stream, const Area& dst, const Area& src) {
  stream->enqueue([to = asRowsIfLinear(dst), from = asRowsIfLinear(src)] { detail::copyOnHost(to, from); });
  return Status::OK();
}

bool kernelsKeepBits(TexelFormat /*format*/) { return true; }

/// The C library's copy already uses the widest moves that the processor has, at any alignment.
bool kernelCopiesFaster(const Area& /*dst*/, const Area& /*src*/) { return false; }

Status launch(StreamObject* stream, const detail::KernelCall& call, const Range& range) {
  stream->enqueue([kernel = call.kernel.code->bind(call.arguments), range] { runKernel(kernel, range); });
  return Status::OK();
}

void beginRange(std::string_view /*name*/) {}
void endRange() {}

}  // namespace ferry::inline FERRY_ABI::backend
