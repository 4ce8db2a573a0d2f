#include <array>
#include <bit>

#include "runtime/launch/enqueue.hpp"
#include "transfer/raster/gpu/launches.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// The value, whose size divides a chunk wherever there is padding, repeated.
kernels::uint4 chunkOf(std::span<const std::byte> value) {
  std::array<std::byte, kernels::ChunkBytes> bytes{};
  for (std::size_t at = 0; at < bytes.size() && !value.empty(); ++at) {
    bytes[at] = value[at % value.size()];
  }
  return std::bit_cast<kernels::uint4>(bytes);
}

template <int Unit>
Status launchInUnits(Encoder& encoder, const RasterLaunch& launch, const Area& table, const RasterMemory& memory) {
  constexpr auto kUnit = constant<Unit>;
  constexpr GroupChunks<kernels::TileChunks> kTile;
  const Range range = Range(launch.items).grouped({kernels::TileItems, 1});
  const kernels::uint4 fill = chunkOf(memory.fill);
  const Area& dst = memory.dst;
  const auto* const runs = std::get_if<kernels::RunsForm>(&launch.recipe.form);
  const auto* const tiles = std::get_if<kernels::TilesForm>(&launch.recipe.form);
  const auto eitherAlignment = [&](const auto& enqueueWith) {
    return launch.aligned ? enqueueWith(constant<1>) : enqueueWith(constant<0>);
  };

  if (const auto* const task = std::get_if<kernels::Task>(&launch.pieces)) {
    const Area& src = areaOf(memory.sources[launch.buffers[0]]);
    const kernels::Walk& walk = launch.recipe.walk;
    if (tiles != nullptr) {
      return eitherAlignment([&](auto aligned) {
        return enqueue<kernels::rasterTiles>(encoder, range, kUnit, aligned, dst, src, *task, walk, *tiles, fill,
                                             kTile);
      });
    }
    return runs != nullptr ? enqueue<kernels::rasterRuns>(encoder, Range(task->count).grouped(range.group), kUnit, dst,
                                                          src, *task, walk, *runs, fill)
                           : enqueue<kernels::rasterUnits>(encoder, range, kUnit, dst, src, *task, walk);
  }

  BufferList sources{};
  for (std::size_t entry = 0; entry < launch.buffers.size(); ++entry) {
    sources[entry] = areaOf(memory.sources[launch.buffers[entry]]).memory.address;
  }
  const auto& layout = std::get<kernels::TableLayout>(launch.pieces);
  if (tiles != nullptr) {
    return eitherAlignment([&](auto aligned) {
      return enqueue<kernels::rasterListedTiles>(encoder, range, kUnit, aligned, dst, sources, table, layout, fill,
                                                 kTile);
    });
  }
  return runs != nullptr ? enqueue<kernels::rasterListedRuns>(encoder, range, kUnit, dst, sources, table, layout, fill)
                         : enqueue<kernels::rasterListedUnits>(encoder, range, kUnit, dst, sources, table, layout);
}

}  // namespace

Status enqueueLaunch(Encoder& encoder, const RasterLaunch& launch, const Area& table, const RasterMemory& memory) {
  constexpr std::array kByUnit{launchInUnits<1>, launchInUnits<2>, launchInUnits<4>, launchInUnits<8>,
                               launchInUnits<16>};
  const int unitBits = std::countr_zero(static_cast<unsigned>(launch.recipe.unit));
  return kByUnit[static_cast<std::size_t>(unitBits)](encoder, launch, table, memory);
}

}  // namespace ferry::inline FERRY_ABI::detail
