#include "transfer/raster/raster_memory.hpp"

#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status checkOnDevice(const MemoryRef& memory, std::string_view role) {
  FERRY_TRY(checkLive(memory, role));
  if (memory.kind != MemoryKind::Device) {
    return invalid("{} is {}, and must be a Buffer or a Buffer2D", role,
                   memory.kind == MemoryKind::Image ? "a Surface" : "host memory");
  }
  return Status::OK();
}

}  // namespace

Status checkRasterMemory(const Area& dst, std::span<const Source> sources) {
  FERRY_TRY(checkOnDevice(dst.memory, "the destination"));
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const MemoryRef& memory = areaOf(sources[index]).memory;
    // The role is only worth making for a failure.
    if (!checkOnDevice(memory, {}).ok()) {
      return checkOnDevice(memory, fmt::format("source {}", index));
    }
    if (memory.device != dst.memory.device) {
      return invalid("source {} {} is on device {}, and the destination on device {}", index, nameOf(memory),
                     memory.device, dst.memory.device);
    }
  }
  return Status::OK();
}

std::optional<ByteOffset> aliasOf(const Area& dst, const Area& src) {
  if (!shareBytes(asRow(dst.memory), asRow(src.memory))) {
    return std::nullopt;
  }
  return static_cast<ByteOffset>(src.memory.address.offset - dst.memory.address.offset);
}

Aliasing aliasingOf(const Area& dst, std::span<const Source> sources) {
  Aliasing aliasing;
  for (const Source& source : sources) {
    aliasing.push_back(aliasOf(dst, areaOf(source)));
  }
  return aliasing;
}

}  // namespace ferry::inline FERRY_ABI::detail
