#include "picture/resize/turning.hpp"

#include <utility>

#include "base/errors.hpp"
#include "picture/format/components.hpp"
#include "picture/samples/kernel_frames.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

bool isStill(kernels::Turn turn) { return (turn.mirrorsAcross | turn.mirrorsDown | turn.transposes) == 0; }

void turnComponent(kernels::ComponentShape& component, const kernels::FrameShape& shape, kernels::Turn turn) {
  struct Line {
    long strideBytes;
    int samples;
  };
  const int cellBytes = kernels::bytesOfCell(shape.cellType);
  Line across{long{component.step} * cellBytes, (shape.width + component.shiftX) >> component.shiftX};
  Line down{component.pitch, (shape.height + component.shiftY) >> component.shiftY};
  if (turn.transposes != 0) {
    std::swap(across, down);
  }
  for (const auto& [line, mirrors] : {std::pair(&across, turn.mirrorsAcross), std::pair(&down, turn.mirrorsDown)}) {
    if (mirrors != 0) {
      component.topRow += (line->samples - 1) * line->strideBytes;
      line->strideBytes = -line->strideBytes;
    }
  }
  component.step = static_cast<int>(across.strideBytes / cellBytes);
  component.pitch = down.strideBytes;
}

}  // namespace

Status checkOrientation(Orientation orientation) {
  return orientation >= Orientation::Upright && orientation <= Orientation::Rotate270
             ? Status::OK()
             : invalid("{} is no Orientation, which runs from 1 to 8", static_cast<int>(orientation));
}

kernels::Turn turnOf(Orientation orientation) {
  switch (orientation) {
    case Orientation::FlipHorizontal:
      return {1, 0, 0};
    case Orientation::Rotate180:
      return {1, 1, 0};
    case Orientation::FlipVertical:
      return {0, 1, 0};
    case Orientation::Transpose:
      return {0, 0, 1};
    case Orientation::Rotate90:
      return {0, 1, 1};
    case Orientation::Transverse:
      return {1, 1, 1};
    case Orientation::Rotate270:
      return {1, 0, 1};
    default:
      return {};
  }
}

kernels::Turn oppositeOf(kernels::Turn turn) {
  return turn.transposes != 0 ? kernels::Turn{turn.mirrorsDown, turn.mirrorsAcross, 1} : turn;
}

bool suitsTurnedOutput(const FrameSpec& spec, kernels::Turn turn) {
  if (isStill(turn)) {
    return true;
  }
  const PixelFormatInfo& info = describe(spec.format);
  const auto [width, height] = turnedSize(sizeOf(spec), turn);
  return info.packing != Packing::V210 && spec.width % unitOf(info, 0).pixels.x == 0 &&
         (turn.transposes == 0 || info.chroma.x == info.chroma.y) &&
         (turn.mirrorsAcross == 0 || width % info.chroma.x == 0) &&
         (turn.mirrorsDown == 0 || height % info.chroma.y == 0);
}

bool hasRowsForTurning(const FrameRef& frame, kernels::Turn turn) {
  if (turn.transposes == 0) {
    return true;
  }
  const KernelFrame rows = withoutColours(frame);
  return rows.shape.aligned != 0 && pitchesFitRuns(rows);
}

ResampledOutput turnedOutput(ResampledOutput output, kernels::Turn turn) {
  if (isStill(turn)) {
    return output;
  }
  output.turned = true;
  kernels::FrameShape& shape = output.frame.shape;
  kernels::Output& placing = output.placing;
  for (kernels::ComponentShape& component : shape.components) {
    turnComponent(component, shape, turn);
  }
  if (turn.transposes != 0) {
    std::swap(shape.width, shape.height);
    std::swap(output.spec.width, output.spec.height);
    std::swap(placing.siteX, placing.siteY);
    shape.paddedWidth = shape.width;
  }
  const kernels::ComponentShape& chroma = shape.components[1];
  placing.siteX = turn.mirrorsAcross != 0 ? 2 * chroma.shiftX - placing.siteX : placing.siteX;
  placing.siteY = turn.mirrorsDown != 0 ? 2 * chroma.shiftY - placing.siteY : placing.siteY;
  return output;
}

}  // namespace ferry::inline FERRY_ABI::detail
