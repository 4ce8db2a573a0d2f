// Frames over pooled or foreign memory, and views of them.

#include "picture/frame/frame_memory.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "picture/format/components.hpp"
#include "picture/frame/frames.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/allocation/operands.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/memory/surfaces.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status checkFitsASurface(const FrameSpec& spec, std::size_t plane) {
  if (describe(spec.format).texelOf(plane).channels == 3) {
    return invalid("{} has three channels, and a Surface holds 1, 2 or 4; use a format of four, or a planar one",
                   describe(spec.format).name);
  }
  return Status::OK();
}

PotentialValue<FrameRef> allocateLinear(const Allocator& allocator, const FrameSpec& spec, std::string_view name,
                                        MemoryKind kind) {
  const PlacedPlanes planes =
      placePlanes(spec, kind == MemoryKind::Device ? deviceInfo(allocator.device()).limits.pitchAlignmentBytes : 1);
  FERRY_TRY_ASSIGN(const MemoryRef whole, allocator.allocate({.kind = kind, .bytes = planes.bytes}, name));
  return frameIn(whole, spec, planes);
}

PotentialValue<FrameRef> allocateIn(const Allocator& allocator, FrameStorage storage, const FrameSpec& spec,
                                    std::string_view name) {
  FERRY_TRY(checkSpec(spec));
  switch (storage) {
    case FrameStorage::Pitched:
      return allocateLinear(allocator, spec, name, MemoryKind::Device);
    case FrameStorage::Pinned:
      return allocateLinear(allocator, spec, name, MemoryKind::Pinned);
    case FrameStorage::Surfaces:
      return frameOfSurfaces(spec, [&](std::size_t /*plane*/, const backend::ImageShape& shape) {
        return Access::make<Surface>(allocateImage(allocator, shape, name));
      });
  }
  return invalid("{} is no FrameStorage", static_cast<int>(storage));
}

/// The plane's part of what the application gave for it.
PotentialValue<Area> planeIn(const FrameSpec& spec, std::size_t plane, Operand given) {
  const std::string role = fmt::format("plane {} of {}", plane, sizeAndFormat(spec));
  FERRY_TRY(checkLive(given.area.memory, role));
  const TexelFormat texel = describe(spec.format).texelOf(plane);
  if (isImage(given.area)) {
    FERRY_TRY(checkFitsASurface(spec, plane));
    if (given.area.format != texel) {
      return invalid("{} needs {} texels, and the surface {} has {}", role, texel.name(), nameOf(given.area.memory),
                     given.area.format.name());
    }
  }
  const Layout2D layout = spec.planeLayout(plane);
  given.area = given.sizing == Sizing::Rows ? subRect(given.area, {0, 0, layout.widthBytes, layout.height}, 1)
                                            : rowsOf(given.area.memory, layout);
  given.sizing = Sizing::Rows;
  const Side side{given, role};
  FERRY_TRY(side.checkLive());
  return side.shapedAs(layout);
}

bool isNegative(std::size_t pitchBytes) { return static_cast<std::ptrdiff_t>(pitchBytes) < 0; }

/// A plane whose top row lies at `place`, as rows in the order of memory.
Area rowsAt(const Operand& memory, PlanePlace place, Layout2D layout) {
  MemoryRef whole = memory.area.memory;
  layout.pitchBytes = place.pitchBytes;
  if (isNegative(place.pitchBytes)) {
    layout.pitchBytes = 0 - place.pitchBytes;
    // A bare pointer has no known start, and is usually that of the top row.
    const std::size_t before = memory.sizing == Sizing::Unknown ? whole.address.offset - 1 : 0;
    const std::optional<std::size_t> rise =
        checkedProduct(std::max<std::size_t>(layout.height, 1) - 1, layout.pitchBytes);
    if (!rise || (*rise > place.offsetBytes && *rise - place.offsetBytes > before)) {
      return {
          invalidView(whole.kind, fmt::format("{} rows at a pitch of -{}, with the top one at byte {}, start before {}",
                                              layout.height, layout.pitchBytes, place.offsetBytes, nameOf(whole)))};
    }
    whole.address.offset -= *rise - std::min(*rise, place.offsetBytes);
    place.offsetBytes -= std::min(*rise, place.offsetBytes);
  }
  return rowsOf(subRange(whole, place.offsetBytes, {}), layout);
}

const char* whatACropSplits(Subsampling step) {
  if (step.x > 2) {
    return "splits 48-pixel blocks of";
  }
  return step.y > 2 ? "splits chroma samples, which interlacing spreads over 4 rows, of" : "splits chroma samples of";
}

Status checkCrop(const FrameRef& frame, const Rect& rect) {
  FERRY_TRY(checkFrame(frame, "the cropped frame"));
  const FrameSpec& spec = frame.spec;
  const auto splits = [](std::size_t first, std::size_t count, std::size_t side, std::size_t step) {
    return count > 0 && (first % step != 0 || (count % step != 0 && first + count != side));
  };
  const Subsampling chroma = cropStepOf(spec);
  const bool inside = fits(rect.x, rect.width, spec.width) && fits(rect.y, rect.height, spec.height);
  if (inside && !splits(rect.x, rect.width, spec.width, chroma.x) &&
      !splits(rect.y, rect.height, spec.height, chroma.y)) {
    return Status::OK();
  }
  return invalid("{}x{} at ({}, {}) {} the {} frame {}", rect.width, rect.height, rect.x, rect.y,
                 inside ? whatACropSplits(chroma) : "does not fit in", sizeAndFormat(spec),
                 nameOf(frame.planes[0].memory));
}

}  // namespace

Subsampling cropStepOf(const FrameSpec& spec) {
  const PixelFormatInfo& info = describe(spec.format);
  return {std::max(info.chroma.x, unitOf(info, 0).pixels.x), hasInterlacedChroma(spec) ? 4 : info.chroma.y};
}

FrameRef cropAround(const FrameRef& frame, Rect pixels, std::size_t reach) {
  const Subsampling step = cropStepOf(frame.spec);
  const std::size_t left = (pixels.x - std::min(pixels.x, reach)) / step.x * step.x;
  const std::size_t top = (pixels.y - std::min(pixels.y, reach)) / step.y * step.y;
  const std::size_t right = std::min(roundUp(pixels.x + pixels.width + reach, step.x), frame.spec.width);
  const std::size_t bottom = std::min(roundUp(pixels.y + pixels.height + reach, step.y), frame.spec.height);
  return cropFrame(frame, {left, top, right - left, bottom - top});
}

PlacedPlanes placePlanes(const FrameSpec& spec, std::size_t pitchAlignment) {
  PlacedPlanes planes;
  for (std::size_t plane = 0; plane < kMaxPlanes; ++plane) {
    const Layout2D layout = spec.planeLayout(plane);
    planes.places[plane] = {planes.bytes, roundUp(layout.widthBytes, pitchAlignment)};
    planes.bytes += planes.places[plane].pitchBytes * layout.height;
  }
  return planes;
}

FrameRef frameIn(const MemoryRef& whole, const FrameSpec& spec, const PlacedPlanes& planes) {
  FrameRef frame{spec};
  for (std::size_t plane = 0; plane < planesOf(frame).size(); ++plane) {
    const auto [offsetBytes, pitchBytes] = planes.places[plane];
    Layout2D layout = spec.planeLayout(plane);
    layout.pitchBytes = pitchBytes;
    frame.planes[plane] = plane == 0 ? Area{whole, layout} : rowsOf(subRange(whole, offsetBytes, {}), layout);
  }
  return frame;
}

PotentialValue<FrameRef> frameOfSurfaces(const FrameSpec& spec, const MakeSurface& make) {
  const PixelFormatInfo& info = describe(spec.format);
  std::array<Surface, kMaxPlanes> surfaces;
  for (std::size_t plane = 0; plane < info.planeCount(); ++plane) {
    FERRY_TRY(checkFitsASurface(spec, plane));
    const Layout2D layout = spec.planeLayout(plane);
    const TexelFormat texel = info.texelOf(plane);
    FERRY_TRY_ASSIGN(surfaces[plane], make(plane, {layout.widthBytes / texel.bytes(), layout.height, texel}));
  }
  FrameRef frame{spec};
  std::ranges::transform(surfaces, frame.planes.begin(), Access::take<Surface>);
  return frame;
}

PotentialValue<FrameRef> frameOverPlanes(const FrameSpec& spec, std::span<const Operand> planes) {
  FERRY_TRY(checkSpec(spec));
  FERRY_TRY(checkPlaneCount(spec, planes.size()));
  FrameRef frame{spec};
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    FERRY_TRY_ASSIGN(frame.planes[plane], planeIn(spec, plane, planes[plane]));
  }
  return frame;
}

PotentialValue<FrameRef> frameOverMemory(const FrameSpec& spec, const Operand& memory,
                                         std::span<const PlanePlace> places) {
  FERRY_TRY(checkSpec(spec));
  const std::size_t count = describe(spec.format).planeCount();
  FERRY_TRY(places.empty() ? Status::OK() : checkPlaneCount(spec, places.size()));
  if (memory.sizing == Sizing::Rows) {
    if (count > 1 || !places.empty()) {
      return invalid("several planes or a place need linear memory; for rows and surfaces use wrapPlanes");
    }
    return frameOverPlanes(spec, {&memory, 1});
  }
  const Side whole{memory, "the memory"};
  FERRY_TRY(whole.checkLive());
  if (places.empty()) {
    FERRY_TRY(named(sizeAndFormat(spec), whole.shapedAs({spec.packedBytes(), 1})));
  } else if (memory.area.memory.kind == MemoryKind::Pageable && memory.area.memory.address.offset == 0 &&
             !isEmpty(spec)) {
    return invalid("the memory is a null pointer");
  }
  const bool bottomUp = !places.empty() && isNegative(places[0].pitchBytes);
  std::array<Operand, kMaxPlanes> planes;
  for (std::size_t plane = 0, packed = 0; plane < count; ++plane) {
    const Layout2D layout = spec.planeLayout(plane);
    const PlanePlace place = places.empty() ? PlanePlace{packed, layout.widthBytes} : places[plane];
    if (isNegative(place.pitchBytes) != bottomUp) {
      return invalid("the pitches of a frame's planes must all be negative, or none");
    }
    planes[plane] = {rowsAt(memory, place, layout), Sizing::Rows};
    packed += payloadBytes(layout);
  }
  FERRY_TRY_ASSIGN(FrameRef frame, frameOverPlanes(spec, std::span(planes).first(count)));
  frame.bottomUp = bottomUp;
  return frame;
}

PotentialValue<FrameRef> allocateFrame(const FrameSpec& spec, std::string_view name, FrameStorage storage,
                                       const AllocationSite& site) {
  return allocateAt(site, "Frame", name,
                    [&](const Allocator& allocator) { return allocateIn(allocator, storage, spec, name); });
}

Status releaseFrame(const FrameRef& frame) {
  FERRY_TRY(release(frame.planes[0].memory));
  for (const Area& plane : std::span(frame.planes).subspan(1)) {
    FERRY_TRY(plane.memory.claim == Claim::Allocation ? release(plane.memory) : Status::OK());
  }
  return Status::OK();
}

Status releaseFrameAsync(const FrameRef& frame, Stream stream) {
  std::array<MemoryRef, kMaxPlanes> allocations{frame.planes[0].memory};
  std::size_t count = 1;
  for (const Area& plane : std::span(frame.planes).subspan(1)) {
    if (plane.memory.claim == Claim::Allocation) {
      allocations[count++] = plane.memory;
    }
  }
  return releaseAsync(std::span(allocations).first(count), stream);
}

PotentialValue<FrameRef> wrapFrame(const FrameSpec& spec, const Operand& memory, std::span<const PlanePlace> places) {
  return named("Frame::wrap", frameOverMemory(spec, memory, places));
}

PotentialValue<FrameRef> wrapPlanes(const FrameSpec& spec, std::span<const Operand> planes) {
  return named("Frame::wrapPlanes", frameOverPlanes(spec, planes));
}

FrameRef cropFrame(const FrameRef& frame, Rect rect) {
  const PixelFormatInfo& info = describe(frame.spec.format);
  FrameRef view{{info.format, rect.width, rect.height, frame.spec.colour}, {}, frame.bottomUp};
  if (const Status checked = checkCrop(frame, rect); !checked.ok()) {
    view.planes.fill({invalidView(frame.planes[0].memory.kind, checked.toString())});
    return view;
  }
  if (info.model == ColourModel::Bayer) {
    view.spec.format = shiftedBayer(info, rect.x, rect.y);
  }
  for (std::size_t plane = 0; plane < info.planeCount(); ++plane) {
    const PlaneUnit unit = unitOf(info, plane);
    const Layout2D layout = view.spec.planeLayout(plane);
    const std::size_t above = rect.y / unit.pixels.y;
    const std::size_t firstRow = frame.bottomUp ? frame.planes[plane].layout.height - above - layout.height : above;
    view.planes[plane] = subRect(frame.planes[plane],
                                 {rect.x / unit.pixels.x * unit.bytes, firstRow, layout.widthBytes, layout.height}, 1);
  }
  return view;
}

FrameRef flipFrame(const FrameRef& frame) {
  FrameRef view = cropFrame(frame, {0, 0, frame.spec.width, frame.spec.height});
  const PixelFormatInfo& info = describe(frame.spec.format);
  if (frame.spec.height % info.chroma.y != 0) {
    view.planes.fill({invalidView(
        frame.planes[0].memory.kind,
        fmt::format("the height of the {} frame {} is odd, so flipping it would part rows from their chroma",
                    sizeAndFormat(frame.spec), nameOf(frame.planes[0].memory)))});
  } else if (info.model == ColourModel::Bayer && frame.spec.height % 2 == 0) {
    view.spec.format = shiftedBayer(info, 0, 1);
  }
  view.bottomUp = !frame.bottomUp;
  return view;
}

PotentialValue<std::span<std::byte>> packedHostBytesOf(const FrameRef& frame) {
  FERRY_TRY(named("Frame::hostBytes", checkFrame(frame, "the frame")));
  const Address start = frame.planes[0].memory.address;
  std::size_t bytes = 0;
  for (const Area& plane : planesOf(frame)) {
    if (frame.bottomUp || isOnDevice(plane) || !isContiguous(plane) ||
        plane.memory.address.offset != start.offset + bytes) {
      return invalid("Frame::hostBytes: {} does not lie packed in host memory, from its top row down",
                     nameOf(plane.memory));
    }
    bytes += payloadBytes(plane.layout);
  }
  return std::span(start.pointer(), bytes);
}

Area planeOf(const FrameRef& frame, std::size_t plane, MemoryKind kind) {
  if (plane >= planesOf(frame).size()) {
    return {invalidView(kind, fmt::format("{} has no plane {}", describe(frame.spec.format).name, plane))};
  }
  const Area& area = frame.planes[plane];
  const MemoryKind actual = area.memory.kind == MemoryKind::Pinned ? MemoryKind::Pageable : area.memory.kind;
  if (actual != kind && isLive(area.memory)) {
    constexpr std::array kAccessors{"hostPlane", "hostPlane", "pitchedPlane", "surfacePlane"};
    return {invalidView(
        kind, fmt::format("plane {} of {} needs {}, not {}", plane, nameOf(area.memory),
                          kAccessors[static_cast<std::size_t>(actual)], kAccessors[static_cast<std::size_t>(kind)]))};
  }
  return subRect(area, {0, 0, area.layout.widthBytes, area.layout.height}, 1);
}

}  // namespace ferry::inline FERRY_ABI::detail
