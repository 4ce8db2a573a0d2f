#include <array>

#include "base/layout/area.hpp"
#include "runtime/device/devices.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

using detail::isContiguous;
using detail::isImage;
using detail::isOnDevice;
using Triple = std::array<std::size_t, 3>;

std::size_t offsetOf(const Area& area) { return area.memory.address.offset; }

Triple texelOrigin(const Area& image) {
  const ByteRect place = detail::placeInImage(image);
  return {place.xBytes / image.format.bytes(), place.y, 0};
}

Triple texelRegion(const Area& image) {
  return {image.layout.widthBytes / image.format.bytes(), image.layout.height, 1};
}

Status copyOnDevice(cl_command_queue queue, const Area& dst, const Area& src) {
  if (isImage(dst) && isImage(src)) {
    return FERRY_CL_QUEUE(clEnqueueCopyImage, queue, memoryOf(src), memoryOf(dst), texelOrigin(src).data(),
                          texelOrigin(dst).data(), texelRegion(dst).data(), 0, nullptr, nullptr);
  }
  if (isImage(dst)) {
    return FERRY_CL_QUEUE(clEnqueueCopyBufferToImage, queue, memoryOf(src), memoryOf(dst), offsetOf(src),
                          texelOrigin(dst).data(), texelRegion(dst).data(), 0, nullptr, nullptr);
  }
  if (isImage(src)) {
    return FERRY_CL_QUEUE(clEnqueueCopyImageToBuffer, queue, memoryOf(src), memoryOf(dst), texelOrigin(src).data(),
                          texelRegion(src).data(), offsetOf(dst), 0, nullptr, nullptr);
  }
  return FERRY_CL_QUEUE(clEnqueueCopyBuffer, queue, memoryOf(src), memoryOf(dst), offsetOf(src), offsetOf(dst),
                        detail::payloadBytes(dst.layout), 0, nullptr, nullptr);
}

/// Uploads and downloads differ only in the driver's function.
template <auto ImageCall, auto BufferCall, auto RectCall>
cl_int copyWithHost(cl_command_queue queue, const Area& device, const Area& host) {
  std::byte* const pointer = host.memory.address.pointer();
  const Layout2D& layout = device.layout;
  const std::size_t hostPitch = isContiguous(host) ? layout.widthBytes : host.layout.pitchBytes;
  if (isImage(device)) {
    return ImageCall(queue, memoryOf(device), CL_FALSE, texelOrigin(device).data(), texelRegion(device).data(),
                     hostPitch, 0, pointer, 0, nullptr, nullptr);
  }
  if (isContiguous(device) && isContiguous(host)) {
    return BufferCall(queue, memoryOf(device), CL_FALSE, offsetOf(device), detail::payloadBytes(layout), pointer, 0,
                      nullptr, nullptr);
  }
  const Triple origin{offsetOf(device) % layout.pitchBytes, offsetOf(device) / layout.pitchBytes, 0};
  return RectCall(queue, memoryOf(device), CL_FALSE, origin.data(), Triple{}.data(),
                  Triple{layout.widthBytes, layout.height, 1}.data(), layout.pitchBytes, 0, hostPitch, 0, pointer, 0,
                  nullptr, nullptr);
}

}  // namespace

Status copy(StreamObject* stream, const Area& dst, const Area& src) {
  FERRY_TRY(checkNotLost());
  cl_command_queue queue = stream->native.get();
  if (!isOnDevice(src)) {
    return checkQueueCall(
        copyWithHost<clEnqueueWriteImage, clEnqueueWriteBuffer, clEnqueueWriteBufferRect>(queue, dst, src),
        "the driver's upload");
  }
  if (!isOnDevice(dst)) {
    return checkQueueCall(
        copyWithHost<clEnqueueReadImage, clEnqueueReadBuffer, clEnqueueReadBufferRect>(queue, src, dst),
        "the driver's download");
  }
  return copyOnDevice(queue, dst, src);
}

/// Kernels reach texels only as floats, and a device may change NaNs and subnormals on the way.
bool kernelsKeepBits(TexelFormat format) { return format.type == ChannelType::U8 || format.type == ChannelType::U16; }

/// The driver's copies on the device take no pitch, or are slow with one. It keeps plain ones only on a CPU device.
bool kernelCopiesFaster(const Area& dst, const Area& src) {
  if (isImage(dst) && memoryOf(dst) == memoryOf(src)) {
    return false;  // a kernel either reads or writes an image
  }
  const auto isPlain = [](const Area& area) { return isImage(area) || isContiguous(area); };
  return !isPlain(dst) || !isPlain(src) || detail::deviceInfo(dst.memory.device).capabilities.gpu;
}

}  // namespace ferry::inline FERRY_ABI::backend
