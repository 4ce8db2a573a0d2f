// Channel c of a packed layout lies at c / pack * packStride + c % pack. Between two layouts that is not one stride,
// but it repeats with the least common multiple of the two packs. So channels are cut wherever either side starts a new
// pack, and each cut is one region that covers all its repeats.

#include <numeric>

#include <ferry/channel_layout.hpp>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "base/layout/reach.hpp"
#include "transfer/raster/jobs.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// In the order of BatchAxis.
using BatchExtents = std::array<std::size_t, 4>;

BatchExtents extentsOf(const BatchShape& shape) { return {shape.n, shape.c, shape.h, shape.w}; }

std::string inWords(const BatchShape& shape) { return fmt::format("{}x{}x{}x{}", shape.n, shape.c, shape.h, shape.w); }

/// Where the elements of a batch that is not empty lie.
struct BatchStrides {
  explicit BatchStrides(const BatchRef& batch) {
    const auto [n, c, h, w] = batch.shape;
    const bool planar = batch.layout.order == TensorLayout::NCHW;
    // All channels of a pixel of NHWC follow each other, like packs of one.
    pack = planar ? batch.layout.pack : 1;
    column = planar ? pack : roundUp(c, batch.layout.pack);
    row = w * column;
    packStride = planar ? h * row : 1;
    picture = batch.layout.elementsFor({1, c, h, w});
  }

  std::size_t offsetOf(const BatchExtents& at) const {
    return at[0] * picture + at[1] / pack * packStride + at[1] % pack + at[2] * row + at[3] * column;
  }

  /// Of a region over pictures, periods of channels, channels, rows and columns.
  Placement placement(const BatchExtents& at, std::size_t period) const {
    const Extents strides{picture, period / pack * packStride, pack == 1 ? packStride : 1, row, column};
    return {offsetOf(at), strides};
  }

  /// How many channels from this one on are evenly spaced.
  std::size_t evenFrom(std::size_t channel) const { return pack == 1 ? SIZE_MAX : pack - channel % pack; }

  std::size_t pack, column, row, packStride, picture;
};

Status checkBatch(const BatchRef& batch) {
  const ChannelLayout& layout = batch.layout;
  if (layout.order > TensorLayout::NHWC) {
    return invalid("{} is no TensorLayout", static_cast<int>(layout.order));
  }
  if (layout.pack == 0) {
    return invalid("its pack is 0");
  }
  const std::size_t elements = batch.memory.area.memory.bytes / std::max<std::size_t>(batch.memory.elementBytes, 1);
  if (elements != layout.elementsFor(batch.shape)) {
    return invalid("its buffer has {} elements, and {} in packs of {} needs {}", elements, inWords(batch.shape),
                   layout.pack, layout.elementsFor(batch.shape));
  }
  return Status::OK();
}

void addBatch(RasterJob& job, const BatchRef& dst, BatchExtents corner, const BatchRef& input, std::size_t source) {
  const BatchStrides to(dst);
  const BatchStrides from(input);
  const auto [n, channels, h, w] = input.shape;
  const std::size_t firstChannel = corner[1];
  // Whole periods, where there is more than one, and then the rest.
  const std::size_t common = checkedProduct(to.pack / std::gcd(to.pack, from.pack), from.pack).value_or(SIZE_MAX);
  const std::size_t period = common > 1 && common <= channels / 2 ? common : 0;
  const std::size_t periods = period > 0 ? channels / period : 0;
  for (std::size_t channel = 0; channel < channels && job.regions.size() <= kMaxRegions;) {
    const bool repeats = channel < period;
    const std::size_t count = std::min(
        {(repeats ? period : channels) - channel, to.evenFrom(firstChannel + channel), from.evenFrom(channel)});
    corner[1] = firstChannel + channel;
    job.regions.push_back({{n, repeats ? periods : 1, count, h, w},
                           to.placement(corner, period),
                           from.placement({0, channel, 0, 0}, period),
                           source});
    channel += count;
    channel = channel == period ? period * periods : channel;
  }
}

}  // namespace

RasterJob joinJob(std::string_view name, const BatchRef& dst, std::span<const BatchRef> inputs, BatchAxis axis) {
  RasterJob whole{.name = name, .dst = dst.memory, .elementBytes = dst.memory.elementBytes};
  whole.fill.resize(whole.elementBytes);
  for (const BatchRef& input : inputs) {
    whole.sources.push_back(sourceOver(input.memory.area.memory));
  }
  return withRegions(std::move(whole), [&](RasterJob& job) {
    if (axis > BatchAxis::W) {
      return invalid("{} is no BatchAxis", static_cast<int>(axis));
    }
    FERRY_TRY(named("the destination", checkBatch(dst)));
    const auto along = static_cast<std::size_t>(axis);
    const BatchExtents total = extentsOf(dst.shape);
    BatchExtents corner{};
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      const BatchRef& input = inputs[index];
      if (const Status status = checkBatch(input); !status.ok()) {
        return named(fmt::format("input {}", index), status);
      }
      BatchExtents extents = extentsOf(input.shape);
      const std::size_t length = std::exchange(extents[along], total[along]);
      if (inputs.size() == 1 && input.shape != dst.shape) {
        return invalid("the source is {}, and the destination {}", inWords(input.shape), inWords(dst.shape));
      }
      if (extents != total || !fits(corner[along], length, total[along])) {
        return invalid("input {} is {}, which does not fit the destination's {} at {} = {}", index,
                       inWords(input.shape), inWords(dst.shape), "NCHW"[along], corner[along]);
      }
      if (!hasNoElements(extentsOf(input.shape))) {
        addBatch(job, dst, corner, input, index);
      }
      corner[along] += length;
    }
    if (corner[along] != total[along]) {
      return invalid("the inputs have {} = {}, and the destination is {}", "NCHW"[along], corner[along],
                     inWords(dst.shape));
    }
    return Status::OK();
  });
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

std::size_t ChannelLayout::elementsFor(const BatchShape& shape) const {
  if (pack == 0) {
    return SIZE_MAX;
  }
  const Extents factors{detail::divideRoundingUp(shape.c, pack), pack, shape.n, shape.h, shape.w};
  std::size_t elements = detail::hasNoElements(factors) ? 0 : 1;
  for (const std::size_t factor : factors) {
    elements = detail::checkedProduct(elements, factor).value_or(SIZE_MAX);
  }
  return elements;
}

}  // namespace ferry::inline FERRY_ABI
