#include <ferry/backend/kernel_code.hpp>

#include "base/host/host_copy.hpp"
#include "base/host/parallel.hpp"
#include "base/layout/area.hpp"
#include "worker.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

std::size_t extentOf(std::int64_t extent) { return static_cast<std::size_t>(extent); }

detail::Tiling blocksOfItems(const Range& range) {
  const std::size_t blockWidth = std::min(extentOf(range.x), extentOf(range.group.x) * kGroupsPerBlock);
  const std::size_t blockItems = extentOf(range.group.x) * extentOf(range.group.y) * kGroupsPerBlock;
  return {{extentOf(range.x), extentOf(range.y)}, blockWidth, blockItems / blockWidth};
}

/// A group may be much work, so a block is several only where there are many.
detail::Tiling blocksOfGroups(const Range& range) {
  constexpr std::size_t kEnoughBlocks = 512;
  const detail::Group first = firstGroupOf(range);
  const std::size_t groups = extentOf(first.countX) * extentOf(first.countY);
  const std::size_t inBlock = std::clamp<std::size_t>(groups / kEnoughBlocks, 1, kGroupsPerBlock);
  const std::size_t blockWidth = std::min(extentOf(first.countX), inBlock);
  return {{extentOf(first.countX), extentOf(first.countY)}, blockWidth, inBlock / blockWidth};
}

void runKernel(const BoundKernel& kernel, const detail::Tiling& blocks, std::size_t layers) {
  detail::parallelFor(blocks.count() * layers, [&](std::size_t index) {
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
  stream->enqueue([kernel = call.kernel.code->bind(call.arguments, range),
                   blocks = call.kernel.runsInPhases ? blocksOfGroups(range) : blocksOfItems(range),
                   layers = extentOf(range.z)] { runKernel(kernel, blocks, layers); });
  return Status::OK();
}

void beginRange(std::string_view /*name*/) {}
void endRange() {}

}  // namespace ferry::inline FERRY_ABI::backend
