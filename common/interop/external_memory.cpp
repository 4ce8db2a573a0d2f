#include <array>

#include "interop/import.hpp"
#include "picture/frame/frame_memory.hpp"
#include "picture/frame/frames.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status checkImported(const ImportRef& import) {
  return import ? Status::OK() : invalid("the memory was never imported, or was moved from");
}

/// The bytes from the offset on.
PotentialValue<MemoryRef> importedBytes(const ImportRef& import, std::size_t offsetBytes) {
  FERRY_TRY(checkImported(import));
  FERRY_TRY_ASSIGN(const MemoryRef whole, import->linear());
  if (offsetBytes > whole.bytes) {
    return invalid("the offset {} is past the {} bytes of '{}'", offsetBytes, whole.bytes, import->name());
  }
  return subRange(whole, offsetBytes, {});
}

PotentialValue<MemoryRef> elementsIn(const ImportRef& import, std::size_t offsetBytes, std::optional<std::size_t> count,
                                     ElementType element) {
  FERRY_TRY_ASSIGN(const MemoryRef rest, importedBytes(import, offsetBytes));
  return firstElementsOf(rest, count, element);
}

PotentialValue<Area> rowsIn(const ImportRef& import, const Layout2D& layout, std::size_t offsetBytes) {
  FERRY_TRY_ASSIGN(const MemoryRef rest, importedBytes(import, offsetBytes));
  const Area rows = rowsOf(rest, layout);
  FERRY_TRY(checkLive(rows.memory, "it"));
  return rows;
}

PotentialValue<FrameRef> linearFrameOf(const ImportRef& import, const FrameSpec& spec,
                                       std::span<const PlanePlace> places) {
  FERRY_TRY_ASSIGN(const MemoryRef whole, importedBytes(import, 0));
  return frameOverMemory(spec, {asRow(whole)}, places);
}

PotentialValue<Area> imageIn(const ImportRef& import, const backend::ImageShape& shape, const TiledPlace& place) {
  FERRY_TRY(checkImported(import));
  return import->image(shape, place);
}

PotentialValue<FrameRef> tiledFrameIn(const ImportRef& import, const FrameSpec& spec,
                                      std::span<const TiledPlace> places) {
  FERRY_TRY(checkSpec(spec));
  FERRY_TRY(checkPlaneCount(spec, places.size()));
  const auto bytesOfPlane = [&](std::size_t plane) {
    return asRow({.address = {nullptr, places[plane].offsetBytes}, .bytes = payloadBytes(spec.planeLayout(plane))});
  };
  return frameOfSurfaces(spec, [&](std::size_t plane, const backend::ImageShape& shape) -> PotentialValue<Surface> {
    for (std::size_t earlier = 0; earlier < plane; ++earlier) {
      if (shareBytes(bytesOfPlane(earlier), bytesOfPlane(plane))) {
        return invalid("planes {} and {} overlap, at offsets {} and {}", earlier, plane, places[earlier].offsetBytes,
                       places[plane].offsetBytes);
      }
    }
    return Access::make<Surface>(named(fmt::format("plane {}", plane), imageIn(import, shape, places[plane])));
  });
}

Status enqueueAccessChange(Submission& submission, const ImportRef& import, backend::AccessChange change) {
  FERRY_TRY(checkImported(import));
  return submission.run([&](Encoder& encoder) { return import->changeAccess(encoder, change); });
}

}  // namespace

PotentialValue<MemoryRef> importedElements(const ImportRef& import, std::size_t offsetBytes,
                                           std::optional<std::size_t> count, ElementType element) {
  return named("ExternalMemory::buffer", elementsIn(import, offsetBytes, count, element));
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<ExternalMemory> ExternalMemory::import(const MemoryHandle& handle, std::string_view name,
                                                      Device device) {
  return detail::Access::make<ExternalMemory>(
      detail::named("ExternalMemory::import", name, detail::Import::open(handle, name, device)));
}

PotentialValue<ExternalMemory> ExternalMemory::allocate(std::size_t bytes, std::string_view name, Device device) {
  return detail::Access::make<ExternalMemory>(
      detail::named("ExternalMemory::allocate", name, detail::Import::create(bytes, name, device)));
}

MemoryHandle ExternalMemory::handle() const { return ref_ ? ref_->handle() : MemoryHandle{}; }

PotentialValue<Buffer2D> ExternalMemory::buffer2D(const Layout2D& layout, std::size_t offsetBytes) const {
  return detail::Access::make<Buffer2D>(
      detail::named("ExternalMemory::buffer2D", detail::rowsIn(ref_, layout, offsetBytes)));
}

PotentialValue<Frame> ExternalMemory::frame(const FrameSpec& spec, const std::vector<PlanePlace>& places) const {
  return detail::Access::make<Frame>(detail::named("ExternalMemory::frame", detail::linearFrameOf(ref_, spec, places)));
}

PotentialValue<Surface> ExternalMemory::surface(std::size_t width, std::size_t height, TexelFormat format,
                                                const TiledPlace& place) const {
  return detail::Access::make<Surface>(
      detail::named("ExternalMemory::surface", detail::imageIn(ref_, {width, height, format}, place)));
}

PotentialValue<UniqueFrame> ExternalMemory::tiledFrame(const FrameSpec& spec,
                                                       const std::vector<TiledPlace>& places) const {
  return UniqueFrame::adopt(detail::Access::make<Frame>(
      detail::named("ExternalMemory::tiledFrame", detail::tiledFrameIn(ref_, spec, places))));
}

Status ExternalMemory::beginAccess(Stream stream) const {
  return detail::Submission::async("ExternalMemory::beginAccess", stream)
      .perform(detail::enqueueAccessChange, ref_, backend::AccessChange::Begin);
}

Status ExternalMemory::endAccess(Stream stream) const {
  return detail::Submission::async("ExternalMemory::endAccess", stream)
      .perform(detail::enqueueAccessChange, ref_, backend::AccessChange::End);
}

}  // namespace ferry::inline FERRY_ABI
