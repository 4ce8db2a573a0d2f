#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "picture/frame/frames.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {

std::string sizeAndFormat(const FrameSpec& spec) {
  return fmt::format("{}x{} {}", spec.width, spec.height, describe(spec.format).name);
}

Status checkSpec(const FrameSpec& spec) {
  if (describe(spec.format).planeCount() == 0) {
    return invalid("{} is no pixel format", static_cast<int>(spec.format));
  }
  const auto [matrix, range, siting, alpha, scan, transfer, primaries] = spec.colour;
  if (matrix > ColourMatrix::BT2020 || range > ColourRange::Full || siting > ChromaSiting::TopLeft ||
      alpha > AlphaMode::Premultiplied || scan > Scan::Interlaced) {
    return invalid(
        "the colour tags {}, {}, {}, {} and {} are not a matrix, a range, a siting, an alpha mode and a scan",
        static_cast<int>(matrix), static_cast<int>(range), static_cast<int>(siting), static_cast<int>(alpha),
        static_cast<int>(scan));
  }
  if (transfer > TransferFunction::HLG) {
    return invalid("{} is no TransferFunction", static_cast<int>(transfer));
  }
  if (primaries > ColourPrimaries::DisplayP3) {
    return invalid("{} is none of the ColourPrimaries", static_cast<int>(primaries));
  }
  if (hasInterlacedChroma(spec) && spec.height % 4 != 0) {
    return invalid("{} is interlaced, so its height must be a multiple of 4", sizeAndFormat(spec));
  }
  if (spec.width > kMaxFrameSide || spec.height > kMaxFrameSide) {
    return invalid("{} exceeds the limit of {} pixels a side", sizeAndFormat(spec), kMaxFrameSide);
  }
  return Status::OK();
}

Status checkPlaneCount(const FrameSpec& spec, std::size_t given) {
  const PixelFormatInfo& info = describe(spec.format);
  return given == info.planeCount()
             ? Status::OK()
             : invalid("{} has {} planes, and {} are given", info.name, info.planeCount(), given);
}

Status checkFrame(const FrameRef& frame, std::string_view role) {
  for (const Area& plane : planesOf(frame)) {
    FERRY_TRY(checkLive(plane.memory, role));
  }
  return named(role, checkSpec(frame.spec));
}

Status checkPlanesAreApart(const FrameRef& dst, std::span<const Area> read) {
  const std::span written = planesOf(dst);
  for (std::size_t plane = 0; plane < written.size(); ++plane) {
    for (std::size_t other = 0; other < kMaxPlanes; ++other) {
      const bool meetsSource = other < read.size() && shareBytes(written[plane], read[other]);
      if (meetsSource || (other < plane && shareBytes(written[plane], written[other]))) {
        return invalid("plane {} of the destination {} and plane {} of the {} overlap", plane,
                       nameOf(written[plane].memory), other, meetsSource ? "source" : "destination");
      }
    }
  }
  return Status::OK();
}

Status checkFrames(const FrameRef& dst, const FrameRef& src) {
  FERRY_TRY(checkFrame(dst, "the destination"));
  FERRY_TRY(checkFrame(src, "the source"));
  return checkPlanesAreApart(dst, planesOf(src));
}

Status checkCanBeRead(const FrameSpec& spec) {
  if (describe(spec.format).model == ColourModel::Bayer && std::min(spec.width, spec.height) == 1) {
    return invalid("{} lacks a colour: a Bayer frame is at least 2x2", sizeAndFormat(spec));
  }
  return Status::OK();
}

Status checkCanBeSampled(const FrameSpec& spec) {
  return isEmpty(spec) ? invalid("the source, {}, is empty, and the destination is not", sizeAndFormat(spec))
                       : checkCanBeRead(spec);
}

Status checkCanBeUpdated(const FrameSpec& spec) {
  if (hasInterlacedChroma(spec)) {
    return failure(ErrType::UnsupportedAction,
                   "neighbouring chroma rows of interlaced {} belong to different fields; convert it to 4:2:2 first",
                   describe(spec.format).name);
  }
  return checkColourCanBeWritten(spec);
}

Status checkColourCanBeWritten(const FrameSpec& spec) {
  if (describe(spec.format).model == ColourModel::Bayer) {
    return failure(ErrType::UnsupportedAction, "{} is for input only", describe(spec.format).name);
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
