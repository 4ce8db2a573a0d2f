// A plan must run on other memory without an upload, and that memory may be aligned worse. So it holds a program for
// its own memory, and others that assume less, down to one that assumes nothing; all their tables are uploaded at once.

#include <algorithm>

#include <ferry/copy.hpp>

#include "runtime/allocation/allocations.hpp"
#include "runtime/submit/submission.hpp"
#include "transfer/raster/patterns.hpp"
#include "transfer/raster/program.hpp"
#include "transfer/raster/raster_memory.hpp"

namespace ferry::inline FERRY_ABI::detail {

class PlannedRaster {
 public:
  PlannedRaster(const RasterJob& job, CheckedRegions regions)
      : name_(job.name),
        dst_(job.dst),
        sources_(job.sources),
        fill_(job.fill),
        filled_(filledBy(job)),
        regions_(std::move(regions)),
        aliasing_(aliasingOf(dst_.area, sources_)) {
    const Pieces pieces = fuse(regions_.pieces);
    patterns_ = {pieces, sources_.size()};
    ScheduleOptions options = optionsFor(job);
    const Schedule own = schedule(pieces, options);
    if (sources_.size() > kMaxListedBuffers) {
      variants_.push_back({options.alignments, Binding::TheseSources, {own, sources_, Binding::TheseSources}});
    }
    variants_.push_back({options.alignments, Binding::AnySources, {own, sources_, Binding::AnySources}});
    const auto counted = [](std::size_t count, std::string_view one, std::string_view many) {
      return fmt::format("{} {}", count, count == 1 ? one : many);
    };
    description_ = fmt::format("{}: {} in {}\n{}", name_, counted(job.regions.size(), "region", "regions"),
                               counted(launchCount(), "launch", "launches"), describe(own));

    for (const ByteOffset most : {alignmentOf(static_cast<ByteOffset>(job.elementBytes)), ByteOffset{1}}) {
      options.alignments.dst = std::min(options.alignments.dst, most);
      for (ByteOffset& alignment : options.alignments.sources) {
        alignment = std::min(alignment, most);
      }
      if (options.alignments != variants_.back().alignments) {
        variants_.push_back(
            {options.alignments, Binding::AnySources, {schedule(pieces, options), sources_, Binding::AnySources}});
      }
    }
  }

  Status upload() {
    std::vector<std::byte> bytes;
    for (Variant& variant : variants_) {
      const std::span<const std::byte> table = variant.program.table();
      variant.tableStart = bytes.size();
      bytes.insert(bytes.end(), table.begin(), table.end());
      bytes.resize(roundUp<std::size_t>(bytes.size(), kWidestUnit));
    }
    if (bytes.empty()) {
      return Status::OK();
    }
    const Device device(dst_.area.memory.device);
    FERRY_TRY(tables_.alloc(bytes.size(), "raster plan", device));
    FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create({.device = device}));
    return memcpyBlocking(tables_, bytes, stream);
  }

  std::string_view name() const { return name_; }
  const std::string& description() const { return description_; }
  std::size_t launchCount() const { return variants_.front().program.launchCount(); }

  Status run(Submission& submission) const { return runOn(submission, dst_, sources_); }

  Status runOn(Submission& submission, const Operand& destination, std::span<const Source> sources) const {
    const Area& dst = destination.area;
    FERRY_TRY(checkRasterMemory(dst, sources));
    FERRY_TRY(checkLike(destination, dst_, {}));
    FERRY_TRY(checkLikePlanned(dst, sources));
    const Variant& variant =
        *std::ranges::find_if(variants_, [&](const Variant& one) { return suits(one, dst, sources); });
    Area table = asRow(Access::ref(tables_.borrow()));
    table = partOf(table, {variant.tableStart, 0, variant.program.table().size(), 1});
    FERRY_TRY(checkSameDevice(dst, submission.device()));
    patterns_.addTo(submission.operation(), {dst, sources, fill_});
    return submission.run([&](Encoder& encoder) {
      FERRY_TRY(tables_ ? encoder.keep(table.memory) : Status::OK());
      return variant.program.enqueue(encoder, table, {dst, sources, fill_});
    });
  }

 private:
  struct Variant {
    Alignments alignments;
    Binding binding;
    RasterProgram program;
    std::size_t tableStart = 0;
  };

  /// `source` is absent for the destination.
  static Status checkLike(const Operand& given, const Operand& planned, std::optional<std::size_t> source) {
    // Packed rows can stand in for a Buffer, and the reverse, but not for rows of another length.
    const bool bothRows = given.sizing == Sizing::Rows && planned.sizing == Sizing::Rows;
    const auto sizeOf = [&](const Area& area) {
      return isContiguous(area) && (!bothRows || area.layout.height == 1) ? asOneRow(area).layout : area.layout;
    };
    if (sizeOf(given.area) == sizeOf(planned.area)) {
      return Status::OK();
    }
    const auto inWords = [&](const Operand& operand) {
      const auto [width, height, pitch] = sizeOf(operand.area);
      return height == 1 ? fmt::format("{} bytes", width)
                         : fmt::format("{} rows of {} bytes at pitch {}", height, width, pitch);
    };
    return invalid("{} {} has {}, and the plan is for {}",
                   source ? fmt::format("source {}", *source) : "the destination", nameOf(given.area.memory),
                   inWords(given), inWords(planned));
  }

  Status checkLikePlanned(const Area& dst, std::span<const Source> sources) const {
    if (sources.size() != sources_.size()) {
      return invalid("{} sources are given, and the plan is for {}", sources.size(), sources_.size());
    }
    if (dst.memory.device != dst_.area.memory.device) {
      return invalid("the destination {} is on device {}, and the plan on device {}", nameOf(dst.memory),
                     dst.memory.device, dst_.area.memory.device);
    }
    bool aliasesAnew = false;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      FERRY_TRY(checkLike(Access::ref(sources[index]), Access::ref(sources_[index]), index));
      const std::optional<ByteOffset> alias = aliasOf(dst, areaOf(sources[index]));
      aliasesAnew |= alias && alias != aliasing_[index];
    }
    return aliasesAnew ? checkAliasing(regions_, aliasingOf(dst, sources), filled_) : Status::OK();
  }

  bool suits(const Variant& variant, const Area& dst, std::span<const Source> sources) const {
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const Area& source = areaOf(sources[index]);
      if (alignmentOf(source) < variant.alignments.sources[index] ||
          (variant.binding == Binding::TheseSources &&
           source.memory.address != areaOf(sources_[index]).memory.address)) {
        return false;
      }
    }
    return alignmentOf(dst) >= variant.alignments.dst;
  }

  std::string_view name_;
  Operand dst_;
  std::vector<Source> sources_;
  std::vector<std::byte> fill_;
  std::optional<Layout2D> filled_;
  CheckedRegions regions_;
  /// As it was checked.
  Aliasing aliasing_;
  RasterPatterns patterns_;
  /// Fastest first.
  std::vector<Variant> variants_;
  UniqueBuffer<std::byte> tables_;
  std::string description_;
};

namespace {

PotentialValue<RasterPlanRef> makePlan(const RasterJob& job) {
  FERRY_TRY_ASSIGN(CheckedRegions regions, checkJob(job));
  const auto plan = std::make_shared<PlannedRaster>(job, std::move(regions));
  FERRY_TRY(plan->upload());
  return RasterPlanRef(plan);
}

template <typename Run>
Status runPlan(const RasterPlanRef& plan, Stream stream, const Run& run) {
  return plan ? Submission::async(plan->name(), stream).perform(run)
              : invalid("RasterPlan::run: the plan was never made, or was moved from");
}

}  // namespace

PotentialValue<RasterPlanRef> planRaster(const RasterJob& job) { return named(job.name, makePlan(job)); }

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Status RasterPlan::run(Stream stream) const {
  return detail::runPlan(ref_, stream, [&](detail::Submission& submission) { return ref_->run(submission); });
}

Status RasterPlan::run(Destination dst, std::span<const Source> sources, Stream stream) const {
  return detail::runPlan(ref_, stream, [&](detail::Submission& submission) {
    return ref_->runOn(submission, detail::Access::ref(dst), sources);
  });
}

std::size_t RasterPlan::launchCount() const { return ref_ ? ref_->launchCount() : 0; }

std::string RasterPlan::describe() const { return ref_ ? ref_->description() : "no plan\n"; }

}  // namespace ferry::inline FERRY_ABI
