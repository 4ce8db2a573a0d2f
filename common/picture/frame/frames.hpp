#pragma once

#include <span>
#include <string>
#include <string_view>

#include <ferry/frame.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// Those that its format has.
inline std::span<const Area> planesOf(const FrameRef& frame) {
  return std::span(frame.planes).first(describe(frame.spec.format).planeCount());
}

inline bool isEmpty(const FrameSpec& spec) { return spec.width == 0 || spec.height == 0; }

inline bool isYuv(const FrameSpec& spec) { return describe(spec.format).model == ColourModel::YUV; }

inline bool hasInterlacedChroma(const FrameSpec& spec) {
  return spec.colour.scan == Scan::Interlaced && describe(spec.format).chroma.y == 2;
}

/// For messages, such as "1920x1080 nv12".
std::string sizeAndFormat(const FrameSpec& spec);

Status checkSpec(const FrameSpec& spec);
Status checkPlaneCount(const FrameSpec& spec, std::size_t given);

/// `role` is how messages refer to the frame, such as "the source".
Status checkFrame(const FrameRef& frame, std::string_view role);

/// Refuses a destination whose planes overlap each other or those that are read.
Status checkPlanesAreApart(const FrameRef& dst, std::span<const Area> read = {});

/// Both frames, and that their planes are apart.
Status checkFrames(const FrameRef& dst, const FrameRef& src);

/// Refuses a Bayer frame that is too small to have every colour.
Status checkCanBeRead(const FrameSpec& spec);

/// The same for the source of a destination that is not empty, which must not be empty either.
Status checkCanBeSampled(const FrameSpec& spec);

/// Refuses the formats that are input only.
Status checkColourCanBeWritten(const FrameSpec& spec);

/// Also refuses a frame of which one part cannot be written alone.
Status checkCanBeUpdated(const FrameSpec& spec);

}  // namespace ferry::inline FERRY_ABI::detail
