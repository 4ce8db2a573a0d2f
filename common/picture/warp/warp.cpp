#include <algorithm>
#include <cmath>

#include "picture/colour/colour_maths.hpp"
#include "picture/frame/frames.hpp"
#include "picture/light/plan_light.hpp"
#include "picture/warp/matrices.hpp"
#include "picture/warp/warping.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status checkWarp(const FrameRef& dst, const FrameRef& src, const WarpOptions& options) {
  FERRY_TRY(checkFrames(dst, src));
  FERRY_TRY(checkColourCanBeWritten(dst.spec));
  if (options.filter > WarpFilter::Bicubic) {
    return invalid("{} is no WarpFilter", static_cast<int>(options.filter));
  }
  if (options.border > Border::Leave) {
    return invalid("{} is no Border", static_cast<int>(options.border));
  }
  FERRY_TRY(named("the border", checkColour(options.colour)));
  FERRY_TRY(checkTone(options.tone));
  if (options.border == Border::Leave) {
    FERRY_TRY(checkCanBeUpdated(dst.spec));
  }
  return isEmpty(dst.spec) ? Status::OK() : checkCanBeSampled(src.spec);
}

Status submitWarp(Submission& submission, const FrameRef& dst, const WarpedPicture& picture, const Placing& placing,
                  const WarpOptions& options) {
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  submission.writes(planesOf(dst));
  submission.reads(planesOf(picture.frame));
  submission.reads(placing.table);
  return submission.run([&](Encoder& encoder) { return warpInto(encoder, dst, picture, placing, options); });
}

template <typename Matrix>
Status warpByMatrix(Submission& submission, const FrameRef& dst, const FrameRef& src, const Matrix& matrix,
                    const WarpOptions& options) {
  FERRY_TRY(checkWarp(dst, src, options));
  FERRY_TRY_ASSIGN(const kernels::Homography homography, homographyOf(matrix));
  Placing placing;
  placing.warp.placing = std::same_as<Matrix, AffineMatrix> ? kernels::ByAffine : kernels::ByPerspective;
  return submitWarp(submission, dst, {src, homography}, placing, options);
}

/// Entries for each pixel along one axis.
PotentialValue<float> strideInTable(std::size_t entries, std::size_t pixels, std::optional<float> spacing,
                                    std::string_view direction) {
  if (spacing && (*spacing < 1 || !std::isfinite(*spacing))) {
    return invalid("the table's spacing {} is {}, and must be finite and at least 1", direction, *spacing);
  }
  const double last = static_cast<double>(pixels) - 1;
  // A spacing that is a rounded quotient may fall short by that rounding.
  const double needed = 1 + (spacing ? std::ceil(last * (1 - 1e-6) / double{*spacing}) : std::min(last, 1.0));
  if (static_cast<double>(entries) < needed || entries > kMaxFrameSide) {
    return invalid("the table's entries {} are {}, and for the output's {} pixels must be from {} to {}", direction,
                   entries, pixels, needed, kMaxFrameSide);
  }
  const double steps = static_cast<double>(entries) - 1;
  return spacing ? 1 / *spacing : static_cast<float>(steps / std::max(last, 1.0));
}

PotentialValue<Placing> checkTable(const PositionTable& table, const FrameRef& dst, int device) {
  const Area& rows = Access::ref(table.positions);
  FERRY_TRY(checkLive(rows.memory, "the table"));
  if (rows.memory.device != device) {
    return invalid("the table {} is on device {}, and the stream on device {}", nameOf(rows.memory), rows.memory.device,
                   device);
  }
  if (!rowsAreAligned(rows, sizeof(SourcePosition))) {
    return invalid("the start, the width and the pitch of the table {} must be multiples of {} bytes",
                   nameOf(rows.memory), sizeof(SourcePosition));
  }
  if (std::ranges::any_of(planesOf(dst), [&](const Area& plane) { return shareBytes(plane, rows); })) {
    return invalid("the destination and the table {} overlap", nameOf(rows.memory));
  }
  Placing placing{{}, rows};
  if (isEmpty(dst.spec)) {
    return placing;
  }
  const std::size_t columns = rows.layout.widthBytes / sizeof(SourcePosition);
  const auto spacingOf = [&](float TableSpacing::* axis) {
    return table.spacing ? std::optional(*table.spacing.*axis) : std::nullopt;
  };
  kernels::Warp& warp = placing.warp;
  FERRY_TRY_ASSIGN(warp.stride.x, strideInTable(columns, dst.spec.width, spacingOf(&TableSpacing::x), "across"));
  FERRY_TRY_ASSIGN(warp.stride.y,
                   strideInTable(rows.layout.height, dst.spec.height, spacingOf(&TableSpacing::y), "down"));
  warp.lastEntry = {static_cast<int>(columns) - 1, static_cast<int>(rows.layout.height) - 1};
  warp.dense = int{warp.stride.x == 1 && warp.stride.y == 1 && columns >= dst.spec.width &&
                   rows.layout.height >= dst.spec.height};
  warp.placing = kernels::ByTable;
  return placing;
}

Status remapFrame(Submission& submission, const FrameRef& dst, const FrameRef& src, const PositionTable& table,
                  const WarpOptions& options) {
  FERRY_TRY(checkWarp(dst, src, options));
  FERRY_TRY_ASSIGN(const Placing placing, checkTable(table, dst, submission.device()));
  return submitWarp(submission, dst, {src}, placing, options);
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

using detail::Access;
using detail::Submission;

Status warpAffine(const Frame& dst, const ConstFrame& src, const AffineMatrix& matrix, Stream stream,
                  const WarpOptions& options) {
  return Submission::async("warpAffine", stream)
      .perform(detail::warpByMatrix<AffineMatrix>, Access::ref(dst), Access::ref(src), matrix, options);
}

Status warpPerspective(const Frame& dst, const ConstFrame& src, const PerspectiveMatrix& matrix, Stream stream,
                       const WarpOptions& options) {
  return Submission::async("warpPerspective", stream)
      .perform(detail::warpByMatrix<PerspectiveMatrix>, Access::ref(dst), Access::ref(src), matrix, options);
}

Status remap(const Frame& dst, const ConstFrame& src, const PositionTable& table, Stream stream,
             const WarpOptions& options) {
  return Submission::async("remap", stream)
      .perform(detail::remapFrame, Access::ref(dst), Access::ref(src), table, options);
}

}  // namespace ferry::inline FERRY_ABI
