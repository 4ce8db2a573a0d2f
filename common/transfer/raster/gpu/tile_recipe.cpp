#include <algorithm>

#include "base/arithmetic.hpp"
#include "transfer/raster/gpu/recipes.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

using kernels::ChunkBytes;
using kernels::TileItems;
using kernels::TilePasses;

/// An unaligned store reads one chunk past the tile.
constexpr int kUsableChunks = kernels::TileChunks - 2;

/// The longest side, a multiple of `step`, at which `size` takes no more tiles than at `most`.
int evenSide(int size, int most, int step) {
  return std::min(most, roundUp(divideRoundingUp(size, divideRoundingUp(size, most)), step));
}

/// Sizes a tile, and lays it out in group memory.
class TileDesigner {
 public:
  TileDesigner(kernels::TileGrid grid, int unit)
      : form_{grid, {}, {}}, unit_(unit), unitsPerCell_(grid.cellBytes / unit), band_(ChunkBytes / unit) {}

  kernels::TilesForm design() {
    constexpr int kMostRowsOfOnePass = 64;
    const kernels::TileGrid& grid = form_.grid;
    if (grid.packedSource != 0) {
      readOneRow();
    } else if (grid.packedDestination != 0 ||
               (unitsPerCell_ == 1 && grid.sizeDown <= kMostRowsOfOnePass && grid.sizeDown * unit_ < 128)) {
      readAllRowsEachPass();
    } else {
      readRowsInTurn();
    }
    kernels::TileLoading& loading = form_.loading;
    loading.byLanes = divisorOf(loading.lanes);
    loading.byRows = divisorOf(loading.rows);
    loading.byUnitsPerCell = divisorOf(unitsPerCell_);
    return form_;
  }

 private:
  /// Sets up group memory for `rows` rows of `tileDown` cells, and gives their pitch in bytes.
  int layOutRows(int rows) {
    const kernels::TileGrid& grid = form_.grid;
    kernels::TileStoring& storing = form_.storing;
    const bool packed = grid.packedDestination != 0;
    const int rowBytes = grid.tileDown * grid.cellBytes;
    const int rowChunks = divideRoundingUp<int>(rowBytes, ChunkBytes);
    // Items that are side by side write to bands of rows, or with a packed source to single rows. Either way an odd
    // number of chunks between them spreads them over the banks.
    storing.pitchChunks = grid.packedSource != 0 ? rowChunks | 1 : rowChunks;
    const int pitch = packed ? rowBytes : storing.pitchChunks * ChunkBytes;
    const int bandChunks = band_ * pitch / ChunkBytes;
    storing.byBand = divisorOf(bandChunks);
    storing.paddingChunks = grid.packedSource == 0 && bandChunks % 2 == 0 ? 1 : 0;
    storing.slots = packed ? divideRoundingUp<int>(rows * rowBytes, ChunkBytes) : rowChunks;
    storing.bySlots = divisorOf(storing.slots);
    bandBytes_ = (bandChunks + storing.paddingChunks) * ChunkBytes;
    return pitch;
  }

  /// How many bands of rows a tile may have: group memory must hold them, and a store take few enough passes.
  int mostBands() {
    const int pitch = layOutRows(band_);
    return std::min(kUsableChunks * ChunkBytes / bandBytes_, TilePasses * TileItems * ChunkBytes / (band_ * pitch));
  }

  void placeSourceRows() {
    const int pitch = layOutRows(form_.grid.tileAcross);
    form_.loading.unitStep = unit_;
    form_.loading.wrapStep = pitch - form_.grid.cellBytes;
    form_.loading.byWrap = divisorOf(unitsPerCell_);
  }

  /// The usual tile, about as many bytes each way.
  void readRowsInTurn() {
    kernels::TileGrid& grid = form_.grid;
    const int bandsNeeded = divideRoundingUp(grid.sizeAcross, band_);
    const auto rowsFor = [&](int bands) { return TileItems / (bands * unitsPerCell_) * TilePasses / band_ * band_; };
    const int usualDown = 32 << (int{grid.cellBytes <= 8} + int{grid.cellBytes <= 2});
    const int usualRows = divideRoundingUp<int>(std::min(usualDown, grid.sizeDown), TilePasses);
    int bands = std::min(bandsNeeded, std::max(1, TileItems / usualRows / unitsPerCell_));
    grid.tileDown =
        evenSide(grid.sizeDown, std::max(rowsFor(bands), std::min(grid.sizeDown, usualRows * TilePasses)), band_);
    while (grid.tileDown > band_ && (mostBands() == 0 || grid.tileDown > TileItems / unitsPerCell_ * TilePasses)) {
      grid.tileDown = (grid.tileDown - 1) / band_ * band_;
    }
    const int rows = divideRoundingUp<int>(grid.tileDown, TilePasses);
    bands = evenSide(bandsNeeded, std::min({bands, mostBands(), TileItems / rows / unitsPerCell_}), 1);
    grid.tileAcross = bands * band_;
    kernels::TileLoading& loading = form_.loading;
    loading.lanes = bands * unitsPerCell_;
    loading.rows = loading.passRows = rows;
    loading.busyItems = loading.lanes * rows;
    loading.passPlace = rows * grid.cellBytes;
    placeSourceRows();
  }

  /// For a few long source rows. A cell is one unit.
  void readAllRowsEachPass() {
    kernels::TileGrid& grid = form_.grid;
    kernels::TileLoading& loading = form_.loading;
    grid.tileDown = loading.rows = grid.sizeDown;
    const int spans = std::max(1, kernels::WarpItems / loading.rows);
    loading.lanes = std::min(TileItems / (loading.rows * spans), std::max(1, mostBands() / spans));
    const int passChunks = loading.lanes * spans;
    loading.busyItems = passChunks * loading.rows;
    loading.passBytes = passChunks * ChunkBytes;
    grid.tileAcross = std::min(TilePasses * passChunks, mostBands()) * band_;
    placeSourceRows();
    loading.passPlace = passChunks * bandBytes_;
  }

  /// For pixels of a few channels, which may be more than are wanted. A cell is one unit.
  void readOneRow() {
    kernels::TileGrid& grid = form_.grid;
    kernels::TileLoading& loading = form_.loading;
    const int channels = static_cast<int>(grid.srcPitch) / unit_;
    const int passBands = TileItems / channels;
    loading.lanes = loading.busyItems = passBands * channels;
    loading.rows = 1;
    loading.passBytes = loading.lanes * ChunkBytes;
    loading.passPlace = passBands * ChunkBytes;
    grid.tileDown = TilePasses * passBands * band_;
    grid.tileAcross = grid.sizeAcross;
    const int pitch = layOutRows(channels);
    loading.unitStep = pitch;
    loading.wrapStep = unit_ - channels * pitch;
    loading.byWrap = divisorOf(channels);
  }

  kernels::TilesForm form_;
  int unit_;
  int unitsPerCell_;
  /// The fewest cells that are whole chunks, and so the rows of group memory between two paddings.
  int band_;
  int bandBytes_ = 0;
};

}  // namespace

Recipe tilesRecipe(const Shape& shape, ByteOffset padding, const Technique& technique) {
  const Crossing crossing = crossingOf(shape, padding).value_or(Crossing{});
  const Axis& down = shape.axes[0];
  Axis across = shape.axes[crossing.axis];
  Recipe recipe;
  if (across.srcStride < 0) {
    reverse(across, recipe.dstShift, recipe.srcShift);
  }
  kernels::TileGrid whole{};
  whole.srcPitch = down.srcStride;
  whole.dstPitch = across.dstStride;
  whole.sizeDown = static_cast<int>(down.size + padding / shape.cellBytes);
  whole.sizeAcross = static_cast<int>(across.size);
  whole.givenDown = static_cast<int>(down.size);
  whole.cellBytes = static_cast<int>(shape.cellBytes);
  whole.packedSource = crossing.packedSource ? 1 : 0;
  whole.packedDestination = crossing.packedDestination ? 1 : 0;
  recipe.unit = static_cast<int>(technique.unitBytes);
  kernels::TilesForm form = TileDesigner(whole, recipe.unit).design();

  kernels::TileGrid& grid = form.grid;
  grid.tilesDown = divideRoundingUp(grid.sizeDown, grid.tileDown);
  grid.tilesAcross = divideRoundingUp(grid.sizeAcross, grid.tileAcross);
  grid.byTilesDown = divisorOf(grid.tilesDown);
  grid.byTilesAcross = divisorOf(grid.tilesAcross);
  recipe.walkAlong({grid.tilesDown, grid.tileDown * down.dstStride, grid.tileDown * down.srcStride});
  recipe.walkAlong({grid.tilesAcross, grid.tileAcross * across.dstStride, grid.tileAcross * across.srcStride});
  for (std::size_t index = 1; index < shape.axes.size(); ++index) {
    if (index != crossing.axis) {
      recipe.walkAlong(shape.axes[index]);
    }
  }
  recipe.batches = recipe.count;
  recipe.batchItems = TileItems;
  recipe.form = form;
  return recipe;
}

}  // namespace ferry::inline FERRY_ABI::detail
