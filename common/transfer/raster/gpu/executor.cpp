// Turns each step into one launch, whose pieces are in a table unless there is only one. A step takes more only if it
// has more sources than a list of buffers holds, or more items than a range.

#include <cstring>
#include <limits>
#include <map>
#include <unordered_map>

#include "base/arithmetic.hpp"
#include "transfer/raster/gpu/launches.hpp"

namespace ferry::inline FERRY_ABI::detail {

struct RasterSteps {
  std::vector<RasterLaunch> launches;
  std::vector<std::byte> table;
};

namespace {

/// How a kernel reaches a source.
struct SourceSlot {
  /// Sources of one bank share a list of buffers.
  std::size_t bank = 0;
  int buffer = 0;
  ByteOffset start = 0;
  ByteOffset bytes = 0;
};

struct SourceSlots {
  std::vector<SourceSlot> slots;
  /// For each bank, the source whose address each entry takes.
  std::vector<std::vector<std::uint32_t>> banks;
};

/// Bound sources of one backend object share an entry, and so does all memory that has addresses.
SourceSlots slotsFor(std::span<const Source> sources, Binding binding) {
  SourceSlots all;
  std::unordered_map<const void*, std::uint32_t> firstOfObject;
  for (std::uint32_t index = 0; index < sources.size(); ++index) {
    const MemoryRef& memory = areaOf(sources[index]).memory;
    const bool shares = binding == Binding::TheseSources && memory.bytes > 0;
    const std::uint32_t first = shares ? firstOfObject.try_emplace(memory.address.object, index).first->second : index;
    SourceSlot slot;
    if (first != index) {
      slot = all.slots[first];
      slot.start = static_cast<ByteOffset>(memory.address.offset - areaOf(sources[first]).memory.address.offset);
    } else {
      if (all.banks.empty() || all.banks.back().size() == kMaxListedBuffers) {
        all.banks.emplace_back();
      }
      slot = {all.banks.size() - 1, static_cast<int>(all.banks.back().size())};
      all.banks.back().push_back(index);
    }
    slot.bytes = static_cast<ByteOffset>(memory.bytes);
    all.slots.push_back(slot);
  }
  return all;
}

/// Gives where they start.
template <typename T>
long appendTo(std::vector<std::byte>& table, const std::vector<T>& values) {
  const std::size_t start = roundUp<std::size_t>(table.size(), kernels::ChunkBytes);
  const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
  table.resize(start);
  table.insert(table.end(), bytes.begin(), bytes.end());
  return static_cast<long>(start);
}

/// Collects the pieces of one launch.
class LaunchBuilder {
 public:
  LaunchBuilder(const Schedule& schedule, const Technique& technique, std::size_t likelyPieces)
      : schedule_(schedule), technique_(technique) {
    tasks_.reserve(likelyPieces);
  }

  /// False if the range has no room for it.
  bool add(const Piece& piece, const SourceSlot& slot) {
    if (tasks_.empty() || piece.shape != shape_) {
      take(piece.shape);
    }
    if ((batches_ + recipe_.batches) * recipe_.batchItems > std::numeric_limits<int>::max()) {
      return false;
    }
    tasks_.push_back({piece.dstOffset + recipe_.dstShift, piece.srcOffset + recipe_.srcShift, slot.start, slot.bytes,
                      slot.buffer, recipe_.rank, recipe_.count, static_cast<int>(batches_), firstAxis_, form_});
    batches_ += recipe_.batches;
    source_ = piece.source;
    return true;
  }

  void finishInto(RasterSteps& executable, const std::vector<std::uint32_t>& buffers) const {
    RasterLaunch launch{recipe_, technique_.aligned, batches_ * recipe_.batchItems, {source_}, tasks_[0]};
    // `take` may have moved on to a piece that had no room.
    if (tasks_.size() > 1 || tasks_[0].form != form_) {
      const std::int64_t average = batches_ / std::ssize(tasks_);
      const int shift = 63 - std::countl_zero(static_cast<std::uint64_t>(average));
      std::vector<std::byte>& table = executable.table;
      launch.buffers = buffers;
      launch.pieces = kernels::TableLayout{appendTo(table, directory(shift)),
                                           appendTo(table, axes_),
                                           appendTo(table, forms_),
                                           appendTo(table, tasks_),
                                           shift,
                                           0};
    }
    executable.launches.push_back(std::move(launch));
  }

 private:
  void take(std::uint32_t shape) {
    shape_ = shape;
    recipe_ = recipeFor(schedule_.shapes[shape], schedule_.padding[shape], technique_);
    firstAxis_ = static_cast<int>(axes_.size());
    axes_.insert(axes_.end(), recipe_.walk.axes, recipe_.walk.axes + recipe_.rank);
    ++form_;
    std::visit([&](const auto& form) { std::ranges::copy(bytesOf(form), std::back_inserter(forms_)); }, recipe_.form);
  }

  std::vector<kernels::int2> directory(int shift) const {
    std::vector<kernels::int2> entries(static_cast<std::size_t>(((batches_ - 1) >> shift) + 1));
    std::size_t task = 0;
    const auto taskOfBatch = [&](std::size_t batch) {
      while (task + 1 < tasks_.size() && static_cast<std::size_t>(tasks_[task + 1].firstBatch) <= batch) {
        ++task;
      }
      return static_cast<int>(task);
    };
    for (std::size_t entry = 0; entry < entries.size(); ++entry) {
      entries[entry] = {taskOfBatch(entry << shift), taskOfBatch(((entry + 1) << shift) - 1)};
    }
    return entries;
  }

  const Schedule& schedule_;
  Technique technique_;
  std::vector<kernels::Task> tasks_;
  std::vector<kernels::WalkAxis> axes_;
  std::vector<std::byte> forms_;
  std::int64_t batches_ = 0;
  // Of the latest piece.
  std::uint32_t shape_ = 0;
  std::uint32_t source_ = 0;
  Recipe recipe_;
  int firstAxis_ = 0;
  int form_ = -1;
};

}  // namespace

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI::backend {

using namespace detail;

struct RasterExecutable : RasterSteps {};

bool rasterPads() { return true; }

RasterExecutablePtr prepareRaster(const Schedule& schedule, std::span<const Source> sources, Binding binding) {
  const auto executable = std::make_shared<RasterExecutable>();
  const SourceSlots all = slotsFor(sources, binding);
  for (const Step& step : schedule.steps) {
    std::map<std::size_t, LaunchBuilder> builders;
    for (const Piece& piece : step.pieces) {
      const SourceSlot& slot = all.slots[piece.source];
      while (!builders.try_emplace(slot.bank, schedule, step.technique, step.pieces.size() / all.banks.size())
                  .first->second.add(piece, slot)) {
        builders.extract(slot.bank).mapped().finishInto(*executable, all.banks[slot.bank]);
      }
    }
    for (const auto& [bank, builder] : builders) {
      builder.finishInto(*executable, all.banks[bank]);
    }
  }
  return executable;
}

std::size_t launchesOf(const RasterExecutable& executable) { return executable.launches.size(); }

std::span<const std::byte> tableOf(const RasterExecutable& executable) { return executable.table; }

Status enqueueRaster(Encoder& encoder, const RasterExecutablePtr& executable, const Area& table,
                     const RasterMemory& memory) {
  for (const RasterLaunch& launch : executable->launches) {
    FERRY_TRY(enqueueLaunch(encoder, launch, table, memory));
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::backend
