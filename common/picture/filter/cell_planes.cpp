#include "picture/filter/cell_planes.hpp"

#include <algorithm>

#include "picture/convert/conversion.hpp"
#include "picture/format/components.hpp"

namespace ferry::inline FERRY_ABI::detail {

FrameSpec inCellPlanes(const FrameSpec& spec) {
  const PixelFormatInfo& info = describe(spec.format);
  if (info.packing == Packing::WholeSamples && (info.planeCount() > 1 || info.chroma.x == 1)) {
    return spec;
  }
  const auto planar = std::ranges::find_if(pixelFormats(), [&](const PixelFormatInfo& other) {
    return other.planeCount() == 3 && other.model == info.model && other.chroma == info.chroma &&
           other.bits == std::max(info.bits, 8);
  });
  return {planar->format, spec.width, spec.height, spec.colour};
}

bool liesInCellPlanes(const Encoder& encoder, const FrameRef& frame) {
  const KernelFrame planes = withoutColours(frame);
  return isReadable(encoder, frame) && planes.shape.aligned != 0 && pitchesFitRuns(planes);
}

PotentialValue<FrameRef> fetchCellPlanes(Encoder& encoder, ScratchFrames& scratch, const FrameRef& frame,
                                         const FrameSpec& spec) {
  const FrameRef rows = asRowsWherePossible(frame);
  if (spec == frame.spec && liesInCellPlanes(encoder, rows)) {
    return rows;
  }
  FERRY_TRY_ASSIGN(const FrameRef made, scratch.make(spec));
  FERRY_TRY(enqueueConversion(encoder, made, frame, kPlainConversion));
  return made;
}

std::string_view lettersOfCells(const FrameSpec& spec, std::size_t plane) {
  const PixelFormatInfo& info = describe(spec.format);
  return info.model == ColourModel::Bayer ? "Y" : info.planes[plane];
}

KernelFrame cellPlaneOf(const FrameRef& frame, std::size_t plane) {
  const std::span components = componentsOf(describe(frame.spec.format));
  const auto first = std::ranges::find(components, plane, &Component::plane) - components.begin();
  KernelFrame cells = withoutColours(frame);
  kernels::FrameShape& shape = cells.shape;
  const Area& rows = frame.planes[plane];
  cells.planes.fill(rows);
  shape.components[0] = shape.components[first];
  shape.componentCount = static_cast<int>(lettersOfCells(frame.spec, plane).size());
  shape.width = static_cast<int>(rows.layout.widthBytes) / kernels::bytesOfCell(shape.cellType);
  shape.height = static_cast<int>(rows.layout.height);
  return cells;
}

Status checkGrayMask(const OptionalMask& mask, const FrameSpec& src) {
  if (!mask) {
    return Status::OK();
  }
  FERRY_TRY(checkFrame(*mask, "the mask"));
  if (mask->spec.format != PixelFormat::Gray8 || mask->spec.width != src.width || mask->spec.height != src.height) {
    return invalid("the source is {} and the mask {}, which must be 8-bit gray and of its size", sizeAndFormat(src),
                   sizeAndFormat(mask->spec));
  }
  return Status::OK();
}

PotentialValue<FrameRef> fetchMask(ScratchFrames& scratch, const OptionalMask& mask) {
  if (!mask) {
    return FrameRef{};
  }
  return scratch.fetch(*mask);
}

kernels::MaskRows maskRowsOf(const FrameRef& fetched, const FrameSpec& spec, std::size_t plane) {
  if (isEmpty(fetched.spec)) {
    return {};
  }
  const kernels::ComponentShape rows = withoutColours(fetched).shape.components[0];
  const Subsampling pixels = describe(spec.format).subsamplingOf(plane);
  return {rows.topRow, rows.pitch, static_cast<int>(pixels.x / 2), static_cast<int>(pixels.y / 2), 1, 0};
}

}  // namespace ferry::inline FERRY_ABI::detail
