#include <ferry/rearrange.hpp>

#include "base/errors.hpp"
#include "base/layout/reach.hpp"
#include "transfer/raster/jobs.hpp"
#include "transfer/raster/tensor_view.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// The Buffer or Buffer2D that the view was made from.
Source wholeOf(const TensorRef& tensor) {
  return tensor.rows ? Access::make<ConstBuffer2D>(Area{tensor.memory, *tensor.rows}) : sourceOver(tensor.memory);
}

RasterJob jobBetween(std::string_view name, const TensorRef& dst, std::span<const TensorRef> inputs) {
  RasterJob job{
      .name = name, .dst = Access::ref(wholeOf(dst)), .elementBytes = dst.elementBytes, .regionNoun = "input"};
  for (const TensorRef& input : inputs) {
    job.sources.push_back(wholeOf(input));
  }
  return job;
}

}  // namespace

RasterJob regionsJob(const Destination& dst, std::span<const Source> sources, const std::vector<Region>& regions) {
  const Operand& to = Access::ref(dst);
  RasterJob whole{.dst = to, .sources = {sources.begin(), sources.end()}, .elementBytes = to.elementBytes};
  return withRegions(std::move(whole), [&](RasterJob& job) {
    job.regions = regions;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const std::size_t bytes = Access::ref(sources[index]).elementBytes;
      if (bytes == 0) {
        return invalid("source {} has rows and no element type; use tensorView or copyRectangles", index);
      }
      if (bytes != to.elementBytes) {
        return invalid("source {} has {}-byte elements, and the destination {}-byte ones", index, bytes,
                       to.elementBytes);
      }
    }
    return Status::OK();
  });
}

RasterJob copyJob(std::string_view name, const TensorRef& dst, const TensorRef& src) {
  return withRegions(jobBetween(name, dst, {&src, 1}), [&](RasterJob& job) {
    job.regions.push_back({dst.shape, dst.placement, src.placement});
    return dst.shape == src.shape
               ? Status::OK()
               : invalid("the result is {}, and the destination {}", inBraces(src.shape), inBraces(dst.shape));
  });
}

RasterJob tileJob(const TensorRef& dst, const TensorRef& src) {
  return withRegions(jobBetween("tile", dst, {&src, 1}), [&](RasterJob& job) {
    Region region{.dst = {dst.placement.offset}, .src = {src.placement.offset}};
    const auto addAxis = [&](std::size_t size, std::int64_t dstStride, std::int64_t srcStride) {
      if (size != 1) {
        region.size.push_back(size);
        region.dst.strides.push_back(dstStride);
        region.src.strides.push_back(srcStride);
      }
    };
    for (std::size_t axis = 0; axis < std::max(dst.shape.size(), src.shape.size()); ++axis) {
      const std::size_t size = src.shape[axis];
      if (dst.shape.size() != src.shape.size() || (size == 0 ? dst.shape[axis] : dst.shape[axis] % size) != 0) {
        return invalid("{} is not a whole number of {} along every axis", inBraces(dst.shape), inBraces(src.shape));
      }
      if (!hasNoElements(dst.shape)) {
        const std::size_t repeats = dst.shape[axis] / size;
        addAxis(repeats, repeats > 1 ? dst.placement.strides[axis] * static_cast<std::int64_t>(size) : 0, 0);
        addAxis(size, dst.placement.strides[axis], src.placement.strides[axis]);
      }
    }
    if (region.size.sizeGiven() > kMaxAxes) {
      return invalid("the source's axes and its repeats make {} axes, and the most is {}", region.size.sizeGiven(),
                     kMaxAxes);
    }
    if (!hasNoElements(dst.shape)) {
      job.regions.push_back(region);
    }
    return Status::OK();
  });
}

RasterJob concatenateJob(const TensorRef& dst, std::span<const TensorRef> inputs, AxisIndex axis) {
  return withRegions(jobBetween("concatenate", dst, inputs), [&](RasterJob& job) {
    FERRY_TRY_ASSIGN(const std::size_t along, resolveAxis(axis, dst.shape.size()));
    std::size_t joined = 0;
    for (const TensorRef& input : inputs) {
      Extents wanted = dst.shape;
      wanted[along] = input.shape[along];
      if (input.shape != wanted) {
        return invalid("input {} is {}, which differs from the destination's {} outside axis {}", job.regions.size(),
                       inBraces(input.shape), inBraces(dst.shape), along);
      }
      Placement placement = dst.placement;
      placement.offset += joined * static_cast<std::size_t>(placement.strides[along]);
      job.regions.push_back({input.shape, placement, input.placement, job.regions.size()});
      joined = __builtin_add_overflow(joined, input.shape[along], &joined) ? SIZE_MAX : joined;
    }
    if (joined != dst.shape[along]) {
      return invalid("the inputs have {} positions along axis {}, and the destination {} has {}", joined, along,
                     inBraces(dst.shape), dst.shape[along]);
    }
    return Status::OK();
  });
}

}  // namespace ferry::inline FERRY_ABI::detail
