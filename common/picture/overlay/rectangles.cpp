#include <algorithm>
#include <bit>
#include <cmath>

#include <ferry/blend.hpp>

#include "picture/colour/colour_maths.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "picture/overlay/backdrop.hpp"
#include "picture/tensor/box_list.hpp"
#include "runtime/seam/native_kernels.hpp"
#include "transfer/copy/table.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

constexpr std::size_t kNumbersOfRectangle = 9;
static_assert(sizeof(StyledBox) == kNumbersOfRectangle * sizeof(float) && kernels::MostRectangles == kMaxRectangles);

Status checkDrawing(const FrameRef& frame, std::size_t rectangles) {
  FERRY_TRY(checkFrame(frame, "the frame"));
  FERRY_TRY(checkPlanesAreApart(frame));
  FERRY_TRY(checkCanBeUpdated(frame.spec));
  return rectangles <= kMaxRectangles ? Status::OK()
                                      : invalid("{} rectangles exceed the limit of {}", rectangles, kMaxRectangles);
}

Status checkStyle(const BoxStyle& style) {
  if (!std::isfinite(style.thickness) || style.thickness < 0) {
    return invalid("the thickness is {}, and must be finite and not negative", style.thickness);
  }
  return checkColour(style.colour);
}

Status checkRectangle(const StyledBox& rectangle) {
  const auto [x, y, width, height] = rectangle.box;
  if (!std::isfinite(x + width) || !std::isfinite(y + height)) {
    return invalid("{}x{} at ({}, {}) is not finite", width, height, x, y);
  }
  return checkStyle(rectangle.style);
}

/// Without a style, each box is a StyledBox.
Status drawAnywhere(Encoder& encoder, const FrameRef& frame, const CheckedBoxes& boxes,
                    const std::optional<BoxStyle>& style) {
  const BoxStyle ofAll = style.value_or(BoxStyle{});
  const kernels::Drawing drawing{overlayColoursOf({PixelFormat::RGBF32}, frame.spec),
                                 std::bit_cast<kernels::float4>(ofAll.colour), boxes.list, ofAll.thickness,
                                 int{!style}};
  return ScratchFrames(encoder).update(frame, [&](const FrameRef& rows) {
    return backend::enqueueRectangles(encoder, {overlaidFrames(rows, rows), drawing, boxes.numbers, boxes.count});
  });
}

Status drawFromHost(Submission& submission, const FrameRef& frame, const std::vector<StyledBox>& rectangles) {
  FERRY_TRY(checkDrawing(frame, rectangles.size()));
  for (std::size_t index = 0; index < rectangles.size(); ++index) {
    if (const Status status = checkRectangle(rectangles[index]); !status.ok()) {
      return named(fmt::format("rectangle {}", index), status);
    }
  }
  if (isEmpty(frame.spec) || rectangles.empty()) {
    return Status::OK();
  }
  submission.writes(planesOf(frame));
  const kernels::BoxList list{
      {0, 0}, {1, 1}, kNumbersOfRectangle, kernels::BoxCornerAndSize, 0, static_cast<int>(rectangles.size()), 0};
  return submission.run([&](Encoder& encoder) {
    return withTable(encoder, std::as_bytes(std::span(rectangles)),
                     [&](const Area& table) { return drawAnywhere(encoder, frame, {list, table, {}}, std::nullopt); });
  });
}

Status drawFromDevice(Submission& submission, const FrameRef& frame, const DeviceBoxes& boxes,
                      const std::optional<BoxStyle>& style) {
  FERRY_TRY(checkDrawing(frame, boxes.capacity));
  FERRY_TRY(style ? checkStyle(*style) : Status::OK());
  FERRY_TRY_ASSIGN(const CheckedBoxes checked, checkBoxes(boxes, {"the frame", planesOf(frame), submission.device()},
                                                          style ? 4 : kNumbersOfRectangle));
  if (isEmpty(frame.spec) || boxes.capacity == 0) {
    return Status::OK();
  }
  submission.writes(planesOf(frame));
  submission.reads(std::array{checked.numbers, checked.count});
  return submission.run([&](Encoder& encoder) { return drawAnywhere(encoder, frame, checked, style); });
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

using detail::Access;
using detail::Submission;

Status drawRectangles(const Frame& frame, const std::vector<StyledBox>& rectangles, Stream stream) {
  return Submission::async("drawRectangles", stream).perform(detail::drawFromHost, Access::ref(frame), rectangles);
}

Status drawDeviceRectangles(const Frame& frame, const DeviceRectangles& rectangles, Stream stream) {
  const DeviceBoxes boxes{Access::make<Buffer<const float>>(Access::ref(rectangles.rectangles)),
                          rectangles.rectangles.numElements(), rectangles.count, detail::kNumbersOfRectangle,
                          BoxNumbers::CornerAndSize};
  return Submission::async("drawDeviceRectangles", stream)
      .perform(detail::drawFromDevice, Access::ref(frame), boxes, std::nullopt);
}

Status drawBoxes(const Frame& frame, const DeviceBoxes& boxes, const BoxStyle& style, Stream stream) {
  return Submission::async("drawBoxes", stream).perform(detail::drawFromDevice, Access::ref(frame), boxes, style);
}

}  // namespace ferry::inline FERRY_ABI
