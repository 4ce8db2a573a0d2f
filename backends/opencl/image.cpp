#include "image.hpp"

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "memory.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

/// These three are in the order of ChannelType.
constexpr std::array kTypes{ChannelType::U8, ChannelType::U16, ChannelType::F16, ChannelType::F32};
constexpr std::array<cl_channel_type, 4> kNativeTypes{CL_UNORM_INT8, CL_UNORM_INT16, CL_HALF_FLOAT, CL_FLOAT};
constexpr std::array<cl_image_format, 4> kEmulatedPairs{
    {{CL_R, CL_UNSIGNED_INT16}, {CL_R, CL_UNSIGNED_INT32}, {CL_R, CL_SIGNED_INT32}, {CL_RGBA, CL_SIGNED_INT16}}};

cl_image_format nativeFormat(TexelFormat format) {
  constexpr std::array<cl_channel_order, 3> kOrders{CL_R, CL_RG, CL_RGBA};
  return {kOrders[static_cast<std::size_t>(format.channels / 2)], kNativeTypes[static_cast<std::size_t>(format.type)]};
}

bool areEqual(cl_image_format a, cl_image_format b) {
  return a.image_channel_order == b.image_channel_order && a.image_channel_data_type == b.image_channel_data_type;
}

bool offers(const Context& context, cl_image_format wanted) {
  return std::ranges::any_of(context.imageFormats, [&](cl_image_format format) { return areEqual(format, wanted); });
}

}  // namespace

bool emulatesFormats(const Context& context) {
  return !offers(context, nativeFormat(TexelFormat::R16F)) ||
         !std::ranges::all_of(kTypes, [&](ChannelType type) { return offers(context, nativeFormat({type, 2})); });
}

PotentialValue<cl_image_format> storedFormat(int device, TexelFormat texel) {
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(device));
  cl_image_format format = nativeFormat(texel);
  if (texel.channels == 2 && !offers(*context, format)) {
    format = kEmulatedPairs[static_cast<std::size_t>(texel.type)];
  } else if (texel == TexelFormat::R16F && !offers(*context, format)) {
    format = {CL_R, CL_SIGNED_INT16};
  }
  if (!offers(*context, format)) {
    return detail::failure(ErrType::UnsupportedAction, "{} has no {} surfaces", detail::deviceInfo(device).name,
                           texel.name());
  }
  return format;
}

PotentialValue<Address> allocateImage(int device, const ImageShape& shape) {
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(device));
  FERRY_TRY_ASSIGN(const cl_image_format format, storedFormat(device, shape.format));
  const cl_image_desc description = describeImage(shape.width, shape.rows());
  return placeOnDevice(*context, FERRY_CL_CREATE(clCreateImage, context->native.get(), cl_mem_flags{CL_MEM_READ_WRITE},
                                                 &format, &description, nullptr));
}

Area asRowsIfLinear(Area area) { return area; }

void freeImage(int device, Address address) { freeDevice(device, address); }

PotentialValue<ImageShape> shapeOf(cl_mem image) {
  if (query<cl_mem_object_type>(clGetMemObjectInfo, image, cl_mem_info{CL_MEM_TYPE}) != CL_MEM_OBJECT_IMAGE2D) {
    return detail::invalid("it is not a 2D image");
  }
  const auto native = query<cl_image_format>(clGetImageInfo, image, cl_image_info{CL_IMAGE_FORMAT});
  for (const ChannelType type : kTypes) {
    for (const int channels : {1, 2, 4}) {
      if (areEqual(nativeFormat({type, channels}), native)) {
        return ImageShape{query<std::size_t>(clGetImageInfo, image, cl_image_info{CL_IMAGE_WIDTH}),
                          query<std::size_t>(clGetImageInfo, image, cl_image_info{CL_IMAGE_HEIGHT}),
                          {type, channels}};
      }
    }
  }
  return detail::failure(
      ErrType::UnsupportedAction,
      "its order {:#x} and type {:#x} are not R, RG or RGBA of UNORM_INT8, UNORM_INT16, HALF_FLOAT or FLOAT",
      native.image_channel_order, native.image_channel_data_type);
}

}  // namespace ferry::inline FERRY_ABI::backend
