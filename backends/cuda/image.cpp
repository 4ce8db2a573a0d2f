#include "image.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

bool isFloat(TexelFormat format) { return format.type == ChannelType::F16 || format.type == ChannelType::F32; }

Status createObjects(Image& image) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = static_cast<cudaArray_t>(image.array);
  FERRY_TRY(FERRY_CUDA(cudaCreateSurfaceObject, &image.surface, &resource));

  cudaTextureDesc texture{};
  std::ranges::fill(texture.addressMode, cudaAddressModeClamp);
  texture.readMode = isFloat(image.format) ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  texture.normalizedCoords = image.cubemap ? 1 : 0;
  texture.filterMode = cudaFilterModePoint;
  FERRY_TRY(FERRY_CUDA(cudaCreateTextureObject, &image.nearestTexture, &resource, &texture, nullptr));
  texture.filterMode = cudaFilterModeLinear;
  return FERRY_CUDA(cudaCreateTextureObject, &image.linearTexture, &resource, &texture, nullptr);
}

PotentialValue<Address> imageOver(int device, cudaArray_t array, const ImageShape& shape, bool ownsArray,
                                  cudaMipmappedArray_t levels = nullptr) {
  auto* image = new Image{
      array,         0,         0,     0, static_cast<int>(shape.width), static_cast<int>(shape.height), shape.format,
      shape.cubemap, ownsArray, levels};
  if (Status created = createObjects(*image); !created.ok()) {
    freeImage(device, {image});
    return created;
  }
  return Address{image};
}

}  // namespace

cudaChannelFormatDesc channelsOf(TexelFormat format) {
  const auto bits = [&](int channel) {
    return channel < format.channels ? static_cast<int>(format.channelBytes()) * 8 : 0;
  };
  return {bits(0), bits(1), bits(2), bits(3),
          isFloat(format) ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
}

PotentialValue<Address> allocateImage(int device, const ImageShape& shape) {
  FERRY_ON_DEVICE(device);
  const cudaChannelFormatDesc channels = channelsOf(shape.format);
  const cudaExtent extent{shape.width, shape.height, shape.cubemap ? kCubeFaces : 0};
  const unsigned flags = cudaArraySurfaceLoadStore | (shape.cubemap ? cudaArrayCubemap : 0U);
  cudaArray_t array = nullptr;
  FERRY_TRY(FERRY_CUDA(cudaMalloc3DArray, &array, &channels, extent, flags));
  return imageOver(device, array, shape, true);
}

PotentialValue<Address> borrowArray(int device, cudaArray_t array, const ImageShape& shape) {
  FERRY_ON_DEVICE(device);
  return imageOver(device, array, shape, false);
}

PotentialValue<Address> adoptLevels(int device, cudaMipmappedArray_t levels, const ImageShape& shape) {
  cudaArray_t first = nullptr;
  if (Status found = FERRY_CUDA(cudaGetMipmappedArrayLevel, &first, levels, 0); !found.ok()) {
    static_cast<void>(FERRY_CUDA(cudaFreeMipmappedArray, levels));
    return found;
  }
  return imageOver(device, first, shape, false, levels);
}

Area asRowsIfLinear(Area area) { return area; }

void freeImage(int device, Address address) {
  const DeviceScope scope(device);
  const auto* image = static_cast<const Image*>(address.object);
  static_cast<void>(FERRY_CUDA(cudaDestroyTextureObject, image->linearTexture));
  static_cast<void>(FERRY_CUDA(cudaDestroyTextureObject, image->nearestTexture));
  static_cast<void>(FERRY_CUDA(cudaDestroySurfaceObject, image->surface));
  if (image->ownsArray) {
    static_cast<void>(FERRY_CUDA(cudaFreeArray, static_cast<cudaArray_t>(image->array)));
  }
  if (image->levels != nullptr) {
    static_cast<void>(FERRY_CUDA(cudaFreeMipmappedArray, static_cast<cudaMipmappedArray_t>(image->levels)));
  }
  delete image;
}

PotentialValue<ImageShape> shapeOf(int device, cudaArray_t array) {
  FERRY_ON_DEVICE(device);
  cudaChannelFormatDesc channels{};
  cudaExtent extent{};
  unsigned flags = 0;
  FERRY_TRY(FERRY_CUDA(cudaArrayGetInfo, &channels, &extent, &flags, array));
  if (extent.height == 0 || extent.depth != 0 || (flags & cudaArraySurfaceLoadStore) == 0) {
    return detail::invalid("the array must be 2D and made with cudaArraySurfaceLoadStore");
  }
  for (const ChannelType type : {ChannelType::U8, ChannelType::U16, ChannelType::F16, ChannelType::F32}) {
    const TexelFormat format{type, (channels.x + channels.y + channels.z + channels.w) / channels.x};
    if (channelsOf(format).f == channels.f && channelsOf(format).x == channels.x) {
      return ImageShape{extent.width, extent.height, format};
    }
  }
  return detail::failure(ErrType::UnsupportedAction, "the array's {}-bit channels are not u8, u16, f16 or f32",
                         channels.x);
}

}  // namespace ferry::inline FERRY_ABI::backend
