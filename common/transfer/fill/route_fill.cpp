#include "transfer/fill/route_fill.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/host/parallel.hpp"
#include "runtime/memory/scratch.hpp"
#include "runtime/submit/submission.hpp"
#include "transfer/copy/transfer.hpp"
#include "transfer/fill/fill_kernels.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

void fillOnHost(const Area& area, std::span<const std::byte> element) {
  // Copying from a run that stays in the cache is as fast as any loop, and never reads write-combined memory.
  std::vector<std::byte> run;
  while (run.size() < std::min(area.layout.widthBytes, 4 * kKiB)) {
    run.insert(run.end(), element.begin(), element.end());
  }
  const Tiling tiles = Tiling::bySize(area.layout, roundUp(kMiB, run.size()));
  parallelFor(tiles.count(), [&](std::size_t index) {
    const Area tile = partOf(area, tiles[index]);
    const std::size_t width = tile.layout.widthBytes;
    for (std::size_t row = 0; row < tile.layout.height; ++row) {
      std::byte* const start = tile.memory.address.pointer() + row * tile.layout.pitchBytes;
      for (std::size_t at = 0; at < width; at += run.size()) {
        std::memcpy(start + at, run.data(), std::min(run.size(), width - at));
      }
    }
  });
}

/// For elements that no pattern holds: writes the first of each row, then keeps doubling what is filled.
Status fillByDoubling(Encoder& encoder, const Area& area, std::span<const std::byte> element) {
  const auto columns = [&](std::size_t first, std::size_t count) {
    return partOf(area, {first, 0, count, area.layout.height});
  };
  for (std::size_t at = 0; at < element.size(); at += kPatternBytes) {
    const std::span<const std::byte> piece = element.subspan(at, std::min(kPatternBytes, element.size() - at));
    FERRY_TRY(fillByKernel(encoder, columns(at, piece.size()), piece));
  }
  for (std::size_t filled = element.size(); filled < area.layout.widthBytes; filled *= 2) {
    const std::size_t count = std::min(filled, area.layout.widthBytes - filled);
    FERRY_TRY(enqueueTransfer(encoder, {columns(filled, count), columns(0, count)}));
  }
  return Status::OK();
}

/// Whether a channel of the texel is a NaN or subnormal, which a conversion may change.
bool hasFragileChannel(TexelFormat format, std::span<const std::byte> element) {
  const std::uint32_t exponentMask = format.type == ChannelType::F16 ? 0x7C00 : 0x7F800000;
  const std::uint32_t fractionMask = (exponentMask & -exponentMask) - 1;
  for (std::size_t first = 0; first < format.bytes(); first += format.channelBytes()) {
    std::uint32_t bits = 0;
    for (std::size_t byte = 0; byte < format.channelBytes(); ++byte) {
      bits |= std::to_integer<std::uint32_t>(element[(first + byte) % element.size()]) << (8 * byte);
    }
    if ((bits & fractionMask) != 0 && ((bits & exponentMask) == 0 || (bits & exponentMask) == exponentMask)) {
      return true;
    }
  }
  return false;
}

Status fillOnDevice(Encoder& encoder, const Area& area, std::span<const std::byte> element) {
  if (isImage(area) && !backend::kernelsKeepBits(area.format) && hasFragileChannel(area.format, element)) {
    FERRY_TRY_ASSIGN(const Scratch scratch,
                     Scratch::allocate(encoder, MemoryKind::Device, payloadBytes(area.layout), "fill in two steps"));
    FERRY_TRY(fillByKernel(encoder, scratch.rows(area.layout), element));
    return enqueueTransfer(encoder, {area, scratch.rows(area.layout)});
  }
  return kPatternBytes % element.size() == 0 ? fillByKernel(encoder, area, element)
                                             : fillByDoubling(encoder, area, element);
}

}  // namespace

Status enqueueFill(Encoder& encoder, Area area, std::span<const std::byte> element) {
  FERRY_TRY(encoder.noteUse(area.memory));
  if (isContiguous(area)) {
    area = asOneRow(area);
  }
  if (std::ranges::adjacent_find(element, std::not_equal_to{}) == element.end()) {
    element = element.first(1);
  }
  if (!isOnDevice(area)) {
    return encoder.callback([area, kept = std::vector(element.begin(), element.end())] { fillOnHost(area, kept); });
  }
  return onDeviceOf(area, encoder, [&](Encoder& local) { return fillOnDevice(local, area, element); });
}

}  // namespace ferry::inline FERRY_ABI::detail
