#include <algorithm>

#include "picture/convert/conversion.hpp"
#include "picture/frame/frame_memory.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "picture/light/plan_light.hpp"
#include "picture/overlay/layering.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status checkMask(const FrameRef& mask, const FrameRef& dst, const FrameSpec& layer) {
  FERRY_TRY(checkFrame(mask, "its mask"));
  if (describe(mask.spec.format).model != ColourModel::Gray || mask.spec.width != layer.width ||
      mask.spec.height != layer.height) {
    return invalid("it is {} and its mask {}, which must be gray and of its size", sizeAndFormat(layer),
                   sizeAndFormat(mask.spec));
  }
  return checkPlanesAreApart(dst, planesOf(mask));
}

Status checkLayer(const Layer& layer, const FrameRef& dst) {
  const FrameRef& picture = Access::ref(layer.frame);
  FERRY_TRY(checkFrame(picture, "its frame"));
  FERRY_TRY(checkPlanesAreApart(dst, planesOf(picture)));
  FERRY_TRY(checkCanBeRead(picture.spec));
  if (const bool inRange = layer.opacity >= 0 && layer.opacity <= 1; !inRange) {
    return invalid("its opacity is {}, and must be from 0 to 1", layer.opacity);
  }
  if (layer.wrapsInX && picture.spec.width > dst.spec.width && !isEmpty(dst.spec)) {
    return invalid("it wraps, and at {} pixels is wider than the frame's {}", picture.spec.width, dst.spec.width);
  }
  return layer.mask ? checkMask(Access::ref(*layer.mask), dst, picture.spec) : Status::OK();
}

PotentialValue<std::vector<ShownLayer>> checkLayers(const FrameRef& dst, std::span<const Layer> layers,
                                                    const ToneOptions& tone) {
  FERRY_TRY(checkCanBeUpdated(dst.spec));
  FERRY_TRY(checkTone(tone));
  for (std::size_t index = 0; index < layers.size(); ++index) {
    if (const Status status = checkLayer(layers[index], dst); !status.ok()) {
      return named(fmt::format("layer {}", index), status);
    }
  }
  return whatShows(layers, dst.spec);
}

void declareLayers(Submission& submission, std::span<const ShownLayer> shown) {
  for (const ShownLayer& one : shown) {
    submission.reads(planesOf(Access::ref(one.layer->frame)));
    if (one.layer->mask) {
      submission.reads(planesOf(Access::ref(*one.layer->mask)));
    }
  }
}

/// A frame that is not in device buffers may go through a copy as a whole.
void declareCovered(Submission& submission, const FrameRef& frame, std::span<const ShownLayer> shown) {
  if (!checksHazards() || !std::ranges::all_of(planesOf(frame), [&](const Area& plane) {
        return plane.memory.kind == MemoryKind::Device && plane.memory.device == submission.device();
      })) {
    submission.writes(planesOf(frame));
    return;
  }
  for (const ShownLayer& one : shown) {
    const auto [left, top, right, bottom] = one.bounds;
    const Rect pixels{std::size_t(left), std::size_t(top), std::size_t(right - left), std::size_t(bottom - top)};
    submission.writes(planesOf(cropAround(frame, pixels)));
  }
}

Status blendInPlace(Submission& submission, const FrameRef& frame, const std::vector<Layer>& layers,
                    const ToneOptions& tone) {
  FERRY_TRY(checkFrame(frame, "the frame"));
  FERRY_TRY(checkPlanesAreApart(frame));
  FERRY_TRY_ASSIGN(const std::vector<ShownLayer> shown, checkLayers(frame, layers, tone));
  if (shown.empty()) {
    return Status::OK();
  }
  declareCovered(submission, frame, shown);
  declareLayers(submission, shown);
  return submission.run([&](Encoder& encoder) {
    return ScratchFrames(encoder).update(
        frame, [&](const FrameRef& rows) { return enqueueShownLayers(encoder, rows, rows, shown, tone); });
  });
}

Status blendOverCopy(Encoder& encoder, const FrameRef& dst, const FrameRef& background,
                     std::span<const ShownLayer> shown, const ToneOptions& tone) {
  const ConvertOptions options{.tone = tone};
  if (shown.empty()) {
    return enqueueConversion(encoder, dst, background, options);
  }
  ScratchFrames scratch(encoder);
  return scratch.writeTo(dst, [&](const FrameRef& rows) {
    // Only a copy writes what pads the rows of v210.
    if (isCopy(dst.spec, background.spec, options) && describe(dst.spec.format).packing != Packing::V210) {
      FERRY_TRY_ASSIGN(const FrameRef under, scratch.fetch(background));
      return enqueueShownLayers(encoder, rows, under, shown, tone);
    }
    FERRY_TRY(enqueueConversion(encoder, rows, background, options));
    return enqueueShownLayers(encoder, rows, rows, shown, tone);
  });
}

Status blendIntoFrame(Submission& submission, const FrameRef& dst, const FrameRef& background,
                      const std::vector<Layer>& layers, const ToneOptions& tone) {
  FERRY_TRY(checkFrames(dst, background));
  if (dst.spec.width != background.spec.width || dst.spec.height != background.spec.height) {
    return invalid("the destination is {} and the background {}; use crop or resize", sizeAndFormat(dst.spec),
                   sizeAndFormat(background.spec));
  }
  FERRY_TRY_ASSIGN(const std::vector<ShownLayer> shown, checkLayers(dst, layers, tone));
  FERRY_TRY(checkCanBeRead(background.spec));
  FERRY_TRY(checkFields(dst.spec, background.spec));
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  submission.writes(planesOf(dst));
  submission.reads(planesOf(background));
  declareLayers(submission, shown);
  return submission.run([&](Encoder& encoder) { return blendOverCopy(encoder, dst, background, shown, tone); });
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

using detail::Access;
using detail::Submission;

Status blend(const Frame& frame, const std::vector<Layer>& layers, Stream stream, const ToneOptions& tone) {
  return Submission::async("blend", stream).perform(detail::blendInPlace, Access::ref(frame), layers, tone);
}

Status blendInto(const Frame& dst, const ConstFrame& background, const std::vector<Layer>& layers, Stream stream,
                 const ToneOptions& tone) {
  return Submission::async("blendInto", stream)
      .perform(detail::blendIntoFrame, Access::ref(dst), Access::ref(background), layers, tone);
}

}  // namespace ferry::inline FERRY_ABI
