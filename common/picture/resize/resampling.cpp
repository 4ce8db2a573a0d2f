#include "picture/resize/resampling.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/frame/frame_memory.hpp"
#include "picture/light/plan_light.hpp"
#include "picture/resize/turning.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/launch/buffer_list.hpp"
#include "runtime/seam/native_kernels.hpp"
#include "runtime/submit/submission.hpp"
#include "transfer/copy/table.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// In one pass, work grows with the source along one axis times the output along the other. That is far more than
/// either picture where one axis shrinks a lot and the other grows a lot.
bool isLopsided(const kernels::Axis& shrinking, const kernels::Axis& other) {
  constexpr long kRatio = 8;
  constexpr long kSmallJob = 1L << 20;
  return shrinking.step > kRatio * FERRY_ONE_SAMPLE &&
         other.step<FERRY_ONE_SAMPLE / kRatio&& long{shrinking.last - shrinking.first} * (other.end - other.start)>
             kSmallJob;
}

/// What lies between two steps. It is deep enough for any output, but whole numbers cut off a filter's overshoot.
FrameSpec specBetween(const SourceKind& kind, const kernels::FrameShape& source, const ResampledOutput& output) {
  const FrameSpec& dst = output.spec;
  FrameSpec spec = kind.spec;
  spec.format = isYuv(kind.spec) && isYuv(dst) ? PixelFormat::I444AP16 : PixelFormat::RGBA64;
  spec.format = kernels::holdsFloats(source.cellType) ? PixelFormat::RGBAF32 : spec.format;
  spec.colour.alpha = alphaModeOf(kind.spec);
  // The first step pads too, so it is the one to change the light.
  if (changesLight(dst.colour, spec.colour)) {
    spec.format = kernels::holdsFloats(output.frame.shape.cellType) ? PixelFormat::RGBAF32 : PixelFormat::RGBA64;
    spec.colour.transfer = dst.colour.transfer;
    spec.colour.primaries = dst.colour.primaries;
  }
  return spec;
}

/// Leaves of an axis only the samples of the frame that it may read, and gives the axis that copies those.
kernels::Axis cutOutRead(kernels::Axis& axis) {
  const int first = kernels::nearestInFrame(axis, axis.first);
  kernels::Axis copying = unscaledAxis(kernels::nearestInFrame(axis, axis.last) + 1 - first);
  for (auto [moved, by] : {std::pair(&copying, first), std::pair(&axis, -first)}) {
    moved->origin += by * FERRY_ONE_SAMPLE;
    moved->first += by;
    moved->last += by;
  }
  copying.size = std::exchange(axis.size, copying.size);
  return copying;
}

}  // namespace

kernels::Pass ResamplingLaunch::pass(bool chroma) const {
  return kernels::passOf(&dst.shape, &output, inputs.data(), picture.axes, chroma);
}

Status Resampling::add(const FrameRef& frame, const SourceKind& kind, const kernels::Axes& axes) {
  // Crops of one frame usually come together, and need one copy of it.
  if (lastAdded_ && lastAdded_->first == frame && lastAdded_->second == kind) {
    return addLastOrigin(axes);
  }
  FERRY_TRY_ASSIGN(const FrameRef inReach, scratch_.fetch(frame));
  lastAdded_ = {frame, kind};
  const bool repeats = !origins_.empty() && origins_.back().kind.spec == kind.spec;
  return add(placed(repeats ? origins_.back().frame.shape : shapeOf(frame.spec), inReach), kind, axes);
}

Status Resampling::add(const KernelFrame& frame, const SourceKind& kind, const kernels::Axes& axes) {
  for (const Area& plane : frame.planes) {
    FERRY_TRY(encoder_.noteUse(plane.memory));
  }
  origins_.push_back({frame, kind});
  return addLastOrigin(axes);
}

// NOLINTNEXTLINE(misc-no-recursion): neither of two steps is lopsided.
Status Resampling::addLastOrigin(const kernels::Axes& axes) {
  if (isLopsided(axes.across, axes.down)) {
    return addInTwoSteps(axes, &kernels::Axes::across, &kernels::Axes::down);
  }
  if (isLopsided(axes.down, axes.across)) {
    return addInTwoSteps(axes, &kernels::Axes::down, &kernels::Axes::across);
  }
  cutouts_.push_back({origins_.size() - 1, axes, nextSlot_++});
  return Status::OK();
}

Status Resampling::addInTwoSteps(kernels::Axes axes, kernels::Axis kernels::Axes::* shrinking,
                                 kernels::Axis kernels::Axes::* other) {
  const Origin origin = origins_.back();
  kernels::Axes first = axes;
  first.*other = cutOutRead(axes.*other);
  axes.*shrinking = unscaledAxis((axes.*shrinking).outputPixels);
  FrameSpec spec = specBetween(origin.kind, origin.frame.shape, output_);
  spec.width = static_cast<std::size_t>(axes.across.size);
  spec.height = static_cast<std::size_t>(axes.down.size);
  FERRY_TRY_ASSIGN(const FrameRef between, scratch_.make(spec));
  Resampling shrink(encoder_, outputInto(between));
  FERRY_TRY(shrink.add(origin.frame, origin.kind, first));
  FERRY_TRY(shrink.enqueue());
  return add(between, {{spec.format, 0, 0, spec.colour}, origin.kind.filter, origin.kind.padding, origin.kind.tone},
             axes);
}

void Resampling::planInputs(MapsFirst mapsFirst) {
  inputs_.clear();
  orders_.clear();
  const SourceKind* last = nullptr;
  for (Origin& origin : origins_) {
    if (last == nullptr || *last != origin.kind) {
      const auto [input, order] = planInput(origin.kind, origin.frame.shape, output_, mapsFirst);
      inputs_.push_back(input);
      orders_.push_back(order);
    }
    origin.input = inputs_.size() - 1;
    last = &origin.kind;
  }
}

ResamplingLaunch Resampling::plan() {
  planInputs(MapsFirst::WhereNeeded);
  ResamplingLaunch launch{output_.frame, output_.placing, output_.turned};
  launch.blends = std::ranges::all_of(cutouts_, [&, known = inputs_.size()](const Cutout& cutout) mutable {
    const std::size_t input = origins_[cutout.origin].input;
    // Only for Area does it depend on the axes.
    return (std::exchange(known, input) == input && inputs_[input].filter != kernels::ResizeArea) ||
           canBlend(inputs_[input], cutout.axes, output_);
  });
  if (launch.blends && inputs_.size() > 1) {
    planInputs(MapsFirst::Always);
  }
  launch.inputs = inputs_;
  launch.listing = inputs_.size() > 1 ? kernels::ListedInputs : kernels::ListedPictures;
  for (const Origin& origin : origins_) {
    launch.pitchesFitInts = launch.pitchesFitInts && pitchesFitRuns(origin.frame);
    launch.addressBits |= addressBitsOf(origin.frame);
  }
  return launch;
}

std::vector<kernels::Picture> Resampling::describePictures(ResamplingLaunch& launch,
                                                           std::span<const Cutout> cutouts) const {
  BufferListBuilder buffers;
  buffers.add(origins_[cutouts.front().origin].frame.planes[0].memory.address);
  std::vector<kernels::Picture> pictures;
  pictures.reserve(cutouts.size());
  while (pictures.size() < cutouts.size() && buffers.hasRoomFor(kMaxPlanes)) {
    const Cutout& cutout = cutouts[pictures.size()];
    const Origin& origin = origins_[cutout.origin];
    kernels::Picture& picture = pictures.emplace_back();
    picture.axes = cutout.axes;
    picture.input = static_cast<int>(origin.input);
    picture.slot = static_cast<int>(cutout.slot);
    describeRows(picture, origin.frame, orders_[origin.input], buffers);
  }
  launch.buffers = buffers.list();
  launch.picture = pictures.front();
  launch.count = pictures.size();
  return pictures;
}

KernelFrame Resampling::sourceOf(const Cutout& cutout) const {
  const Origin& origin = origins_[cutout.origin];
  KernelFrame source{inputs_[origin.input].shape, {}};
  for (std::size_t index = 0; const std::size_t own : orders_[origin.input]) {
    source.shape.components[index] = origin.frame.shape.components[own];
    source.planes[index++] = origin.frame.planes[own];
  }
  return source;
}

bool Resampling::areAlike() const {
  const auto rowsOf = [&](const Cutout& cutout) {
    const KernelFrame& frame = origins_[cutout.origin].frame;
    std::array<std::pair<std::size_t, long>, kFramePointers> rows{};
    for (std::size_t index = 0; index < kFramePointers; ++index) {
      rows[index] = {frame.planes[index].memory.address.offset - frame.planes[0].memory.address.offset,
                     frame.shape.components[index].pitch};
    }
    return rows;
  };
  const auto isLikeFirst = [&](const Cutout& cutout) {
    const auto& planes = origins_[cutout.origin].frame.planes;
    const auto inFirstObject = [&](const Area& plane) {
      return plane.memory.address.object == planes[0].memory.address.object;
    };
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): axes have no padding, and their float no NaN.
    return std::memcmp(&cutout.axes, &cutouts_.front().axes, sizeof(cutout.axes)) == 0 &&
           rowsOf(cutout) == rowsOf(cutouts_.front()) && std::ranges::all_of(planes, inFirstObject);
  };
  const bool adjoin = cutouts_.back().slot - cutouts_.front().slot + 1 == cutouts_.size();
  return inputs_.size() == 1 && cutouts_.size() <= kMaxListedBuffers && adjoin &&
         (cutouts_.size() == 1 || std::ranges::all_of(cutouts_, isLikeFirst));
}

Status Resampling::enqueueListed(ResamplingLaunch& launch, std::span<const kernels::Picture> pictures) {
  for (const auto axis : {&kernels::Axes::across, &kernels::Axes::down}) {
    (launch.picture.axes.*axis).step =
        std::accumulate(pictures.begin(), pictures.end(), 0L, [&](long mean, const kernels::Picture& picture) {
          return mean + (picture.axes.*axis).step / std::ssize(pictures);
        });
  }
  return withTables(encoder_, std::as_bytes(pictures), std::as_bytes(launch.inputs),
                    [&](const Area& ofPictures, const Area& ofInputs) {
                      launch.pictureTable = ofPictures;
                      launch.inputTable = ofInputs;
                      return backend::enqueueResampling(encoder_, launch);
                    });
}

Status Resampling::enqueue() {
  ResamplingLaunch launch = plan();
  if (areAlike()) {
    describePictures(launch, std::span(cutouts_).first(1));
    launch.listing = kernels::OnePicture;
    launch.count = cutouts_.size();
    std::ranges::transform(cutouts_, launch.buffers.begin(), [&](const Cutout& cutout) {
      return origins_[cutout.origin].frame.planes[0].memory.address;
    });
    const KernelFrame source = sourceOf(cutouts_.front());
    launch.source = launch.count == 1 ? &source : nullptr;
    return backend::enqueueResampling(encoder_, launch);
  }
  for (std::span<const Cutout> left = cutouts_; !left.empty(); left = left.subspan(launch.count)) {
    FERRY_TRY(enqueueListed(launch, describePictures(launch, left)));
  }
  return Status::OK();
}

Status Resampling::enqueueFromTable(std::size_t count, long usualStep, const FillTable& fill) {
  ResamplingLaunch launch = plan();
  // Whether an Area is narrow depends on the box.
  launch.blends = launch.blends && inputs_.front().filter != kernels::ResizeArea;
  describePictures(launch, cutouts_);
  const std::size_t pictureBytes = count * sizeof(kernels::Picture);
  FERRY_TRY_ASSIGN(const Scratch table,
                   Scratch::allocate(encoder_, MemoryKind::Device, pictureBytes + sizeof(kernels::Input), "table"));
  launch.pictureTable = asRow(subRange(table.memory(), 0, pictureBytes, {1}));
  launch.inputTable = asRow(subRange(table.memory(), pictureBytes, sizeof(kernels::Input), {1}));
  FERRY_TRY(fill(launch));
  launch.count = count;
  launch.picture.axes.across.step = launch.picture.axes.down.step = usualStep;
  return backend::enqueueResampling(encoder_, launch);
}

void declareRead(Submission& submission, const FrameRef& frame, const kernels::Axes& axes) {
  const Rect read = checksHazards() ? pixelsRead(axes) : Rect{};
  if (read.width == 0 || read.height == 0) {
    return;
  }
  // A mosaic's pixel is made from its neighbours.
  const std::size_t reach = describe(frame.spec.format).model == ColourModel::Bayer ? 1 : 0;
  submission.reads(planesOf(cropAround(frame, read, reach)));
}

Status writeResampled(Encoder& encoder, const FrameRef& dst, kernels::Turn turn,
                      const std::function<Status(const ResampledOutput&)>& write) {
  const auto into = [&](const FrameRef& frame) { return write(turnedOutput(outputInto(frame), turn)); };
  ScratchFrames scratch(encoder);
  // Only a conversion makes each field's chroma.
  const bool keepsFormat = !hasInterlacedChroma(dst.spec) && suitsTurnedOutput(dst.spec, turn);
  if (keepsFormat && hasRowsForTurning(dst, turn)) {
    return scratch.writeTo(dst, into);
  }
  FrameSpec spec = dst.spec;
  if (!keepsFormat) {
    // Through 16 bits nothing is rounded twice.
    spec.format = describe(spec.format).hasAlpha() ? PixelFormat::I444AP16 : PixelFormat::I444P16;
  }
  FERRY_TRY_ASSIGN(const FrameRef between, scratch.make(spec));
  FERRY_TRY(into(between));
  return enqueueConversion(encoder, dst, between, {});
}

Status resampleInto(Encoder& encoder, const FrameRef& dst, kernels::Turn turn,
                    const std::function<Status(Resampling&)>& add) {
  return writeResampled(encoder, dst, turn, [&](const ResampledOutput& output) {
    Resampling resampling(encoder, output);
    FERRY_TRY(add(resampling));
    return resampling.enqueue();
  });
}

}  // namespace ferry::inline FERRY_ABI::detail
