// The CPU's executor of rasters. It sees every piece as planes of two axes, cuts those into blocks that fit the cache,
// and deals runs of blocks to threads. A whole raster is one entry of the stream.

#include <algorithm>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/host/parallel.hpp"
#include "raster_blocks.hpp"
#include "runtime/submit/encoder.hpp"
#include "transfer/raster/executor.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Outweighs handing it to another thread.
constexpr ByteOffset kShareBytes = 256 * kKiB;
constexpr ByteOffset kBlockBytes = 64 * kKiB;
/// A plane of this size does not stay in a core's cache.
constexpr ByteOffset kStreamedBytes = 8 * kMiB;

/// How one shape is cut into blocks.
class Blocks {
 public:
  Blocks(const Shape& shape, Method method) {
    std::vector<Axis> axes(shape.axes.begin(), shape.axes.end());
    axes.resize(std::max<std::size_t>(axes.size(), 2));
    cellBytes_ = shape.cellBytes;
    const bool crosses = method == Method::Transpose || method == Method::Shuffle;
    if (crosses) {
      const auto crossing = axes.begin() + static_cast<std::ptrdiff_t>(crossingOf(shape, 0).value_or(Crossing{}).axis);
      std::rotate(axes.begin() + 1, crossing, crossing + 1);
    }
    inner_ = axes[0];
    outer_ = axes[1];
    others_.assign(axes.begin() + 2, axes.end());
    if (crosses && outer_.srcStride < 0) {
      reverse(outer_, dstShift_, srcShift_);
    }
    mover_ = crosses ? backend::crossingMover(cellBytes_, inner_, outer_) : backend::cellMover(cellBytes_);

    blockCell_ = std::min(cellBytes_, kBlockBytes);
    const std::int64_t cells = kBlockBytes / blockCell_;
    // A transposed block is a few cache lines of each source row, unless the other side is short.
    const std::int64_t sourceCells = std::min(outer_.size, std::max<std::int64_t>(64, 256 / cellBytes_));
    blockInner_ = std::min(inner_.size, crosses ? cells / sourceCells / 32 * 32 : cells);
    blockOuter_ = std::min(outer_.size, std::max(crosses ? sourceCells : 1, cells / blockInner_ / 32 * 32));
    if (const backend::BlockMover streaming = backend::streamingMover(cellBytes_, inner_, outer_);
        crosses && streaming != nullptr && cellBytes_ * inner_.size * outer_.size >= kStreamedBytes) {
      // Only the source then takes room in the cache.
      mover_ = streaming;
      blockInner_ = std::min<std::int64_t>(inner_.size, 256);
      blockOuter_ = std::min(outer_.size, 1024 / cellBytes_);
    }
    count_ = divideRoundingUp(cellBytes_, blockCell_) * divideRoundingUp(inner_.size, blockInner_) *
             divideRoundingUp(outer_.size, blockOuter_);
    for (const Axis& axis : others_) {
      count_ *= axis.size;
    }
  }

  std::int64_t count() const { return count_; }
  ByteOffset bytesEach() const { return blockCell_ * blockInner_ * blockOuter_; }

  void move(std::int64_t number, std::byte* dst, const std::byte* src) const {
    ByteOffset dstOffset = dstShift_;
    ByteOffset srcOffset = srcShift_;
    // Moves to the block along one axis, and gives that axis of it.
    const auto cut = [&](Axis axis, std::int64_t side) {
      const std::int64_t blocks = divideRoundingUp(axis.size, side);
      const std::int64_t first = number % blocks * side;
      number /= blocks;
      dstOffset += first * axis.dstStride;
      srcOffset += first * axis.srcStride;
      axis.size = std::min(side, axis.size - first);
      return axis;
    };
    const Axis cell = cut({cellBytes_, 1, 1}, blockCell_);
    const Axis inner = cut(inner_, blockInner_);
    const Axis outer = cut(outer_, blockOuter_);
    for (const Axis& axis : others_) {
      cut(axis, 1);
    }
    mover_({dst + dstOffset, src + srcOffset, cell.size, inner, outer});
  }

 private:
  ByteOffset cellBytes_;
  Axis inner_;
  Axis outer_;
  std::vector<Axis> others_;
  ByteOffset dstShift_ = 0;
  ByteOffset srcShift_ = 0;
  backend::BlockMover mover_;
  ByteOffset blockCell_;
  std::int64_t blockInner_;
  std::int64_t blockOuter_;
  std::int64_t count_;
};

/// A block of a piece.
struct BlockPlace {
  std::size_t piece = 0;
  std::int64_t block = 0;

  bool operator==(const BlockPlace&) const = default;
};

}  // namespace

struct RasterSteps {
  std::vector<Blocks> blocks;
  /// Their `shape` is an index of `blocks`.
  std::vector<Piece> pieces;
  /// Where each thread's share starts, and the end.
  std::vector<BlockPlace> shares{{}};

  void moveShare(std::size_t share, std::byte* dst, std::span<const std::byte* const> sources) const {
    for (BlockPlace at = shares[share]; at != shares[share + 1];) {
      const Piece& piece = pieces[at.piece];
      blocks[piece.shape].move(at.block, dst + piece.dstOffset, sources[piece.source] + piece.srcOffset);
      at = at.block + 1 < blocks[piece.shape].count() ? BlockPlace{at.piece, at.block + 1} : BlockPlace{at.piece + 1};
    }
  }

  void dealShares() {
    ByteOffset room = kShareBytes;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      const Blocks& cut = blocks[pieces[piece].shape];
      for (std::int64_t block = 0; block < cut.count();) {
        if (room <= 0) {
          shares.push_back({piece, block});
          room = kShareBytes;
        }
        const std::int64_t taken = std::min(cut.count() - block, divideRoundingUp(room, cut.bytesEach()));
        room -= taken * cut.bytesEach();
        block += taken;
      }
    }
    shares.push_back({pieces.size()});
  }
};

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI::backend {

using namespace detail;

struct RasterExecutable : RasterSteps {};

bool rasterPads() { return false; }

RasterExecutablePtr prepareRaster(const Schedule& schedule, std::span<const Source> /*sources*/, Binding /*binding*/) {
  const auto executable = std::make_shared<RasterExecutable>();
  for (const Step& step : schedule.steps) {
    std::optional<std::uint32_t> latest;
    for (Piece piece : step.pieces) {
      if (std::exchange(latest, piece.shape) != piece.shape) {
        executable->blocks.emplace_back(schedule.shapes[piece.shape], step.technique.method);
      }
      piece.shape = static_cast<std::uint32_t>(executable->blocks.size() - 1);
      executable->pieces.push_back(piece);
    }
  }
  executable->dealShares();
  return executable;
}

std::size_t launchesOf(const RasterExecutable& /*executable*/) { return 1; }

std::span<const std::byte> tableOf(const RasterExecutable& /*executable*/) { return {}; }

Status enqueueRaster(Encoder& encoder, const RasterExecutablePtr& executable, const Area& /*table*/,
                     const RasterMemory& memory) {
  std::vector<const std::byte*> starts;
  for (const Source& source : memory.sources) {
    starts.push_back(areaOf(source).memory.address.pointer());
  }
  return encoder.callback([executable, dst = memory.dst.memory.address.pointer(), sources = std::move(starts)] {
    parallelFor(executable->shares.size() - 1, [&](std::size_t share) { executable->moveShare(share, dst, sources); });
  });
}

}  // namespace ferry::inline FERRY_ABI::backend
