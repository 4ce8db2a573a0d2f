#include "picture.hpp"

#include "call.hpp"
#include "picture/frame/frames.hpp"

namespace ferry::python {
namespace {

DataType sampleTypeOf(TexelFormat texel) {
  const bool isFloat = texel.type == ChannelType::F16 || texel.type == ChannelType::F32;
  return {isFloat ? DataType::Code::Float : DataType::Code::UInt, static_cast<std::uint8_t>(8 * texel.channelBytes())};
}

bool canBe(PixelFormat format, DataType type, std::size_t channels) {
  const PixelFormatInfo& info = describe(format);
  const TexelFormat texel = info.texelOf(0);
  return info.planeCount() == 1 && info.chroma == Subsampling{} && sampleTypeOf(texel) == type &&
         static_cast<std::size_t>(texel.channels) == channels;
}

std::optional<PixelFormat> formatFor(DataType type, std::size_t channels, std::optional<PixelFormat> likely) {
  using enum PixelFormat;
  for (const PixelFormat format :
       {likely.value_or(RGB), RGB, RGBA, Gray8, RGB48, RGBA64, Gray16, RGBF16, RGBAF16, RGBF32, RGBAF32, GrayF32}) {
    if (canBe(format, type, channels)) {
      return format;
    }
  }
  return std::nullopt;
}

}  // namespace

FrameSpec checked(const FrameSpec& spec) {
  check(detail::checkSpec(spec));
  return spec;
}

Picture packedPicture(const FrameSpec& spec, const Array& bytes) {
  Picture picture{spec};
  std::size_t skipped = 0;
  for (std::size_t plane = 0; plane < picture.planeCount(); ++plane) {
    const TexelFormat texel = describe(spec.format).texelOf(plane);
    const Layout2D rows = spec.planeLayout(plane);
    const Extents shape{rows.height, rows.widthBytes / texel.bytes(), static_cast<std::size_t>(texel.channels)};
    picture.planes[plane] = bytes.reinterpreted(sampleTypeOf(texel), shape, skipped);
    skipped += rows.widthBytes * rows.height;
  }
  return picture;
}

Picture pictureOfArray(const Array& array, const char* name, std::optional<PixelFormat> likely) {
  const Array plane = array.rank() == 2 ? array.withAxisAt(2) : array;
  const std::optional format = plane.rank() == 3 ? formatFor(plane.type, plane.shape[2], likely) : std::nullopt;
  if (!format) {
    const bool isChannelsFirst = plane.rank() == 3 && formatFor(plane.type, plane.shape[0], likely);
    refuse(
        "{} is {}. A picture is (height, width) or (height, width, channels) of uint8, uint16 or float32, with 1, 3 "
        "or 4 channels, or float16 with 3 or 4{}",
        name, array.inWords(),
        isChannelsFirst ? ". If its channels come first, pass its permute(1, 2, 0), or for a batch permute(0, 2, 3, 1)"
                        : "");
  }
  return {checked({*format, plane.shape[1], plane.shape[0], {.alpha = AlphaMode::Straight}}), {plane}};
}

GivenPicture importPicture(const Argument& argument, Access access, std::optional<PixelFormat> likely) {
  const Picture* own = nullptr;
  if (argument.isGiven() && nb::try_cast(argument.object, own)) {
    return {*own};
  }
  if (const std::optional array = importArray(argument)) {
    return {pictureOfArray(*array, argument.name, likely), true};
  }
  if (argument.isGiven()) {
    const nb::object adapted =
        nb::module_::import_("ferry._adapters").attr("adapt")(argument.object, access != Access::Read);
    if (!adapted.is_none()) {
      if (isRecording()) {
        refuseToRecord(
            "a Pillow image or a PyAV frame would never be read again; copy it into a Frame before each replay");
      }
      return {nb::cast<Picture>(adapted)};
    }
  }
  argument.mustBe("a Frame, an array, a Pillow image or a PyAV frame");
}

void read(const Argument& argument, Picture& target) { target = importPicture(argument, Access::Read).picture; }

bool isRows(const Array& plane) {
  const std::size_t rowBytes = plane.shape[1] * plane.shape[2] * plane.elementBytes();
  return plane.isPacked(1) && (plane.shape[0] <= 1 || plane.strideBytes[0] >= static_cast<std::int64_t>(rowBytes));
}

std::optional<Picture> inFormatOfItsLayout(const Picture& picture) {
  using enum PixelFormat;
  const PixelFormat format = picture.spec.format;
  if (format != RGB && format != BGR && format != RGB48 && format != RGBF32) {
    return std::nullopt;
  }
  const Array& pixels = picture.planes[0];
  Picture other{picture.spec};
  if (pixels.strideBytes[2] == -1) {
    other.spec.format = format == RGB ? BGR : RGB;
    other.planes[0] = pixels.sliced(2, 2, 3);
    other.planes[0].strideBytes[2] = 1;
    return pixels.elementBytes() == 1 && isRows(other.planes[0]) ? std::optional(other) : std::nullopt;
  }
  other.spec.format = GBRP;
  if (pixels.elementBytes() > 1) {
    other.spec.format = format == RGB48 ? GBRP16 : GBRPF32;
  }
  const std::size_t blue = format == BGR ? 0 : 2;
  other.planes = {pixels.sliced(2, 1, 1), pixels.sliced(2, blue, 1), pixels.sliced(2, 2 - blue, 1)};
  return isRows(other.planes[0]) ? std::optional(other) : std::nullopt;
}

}  // namespace ferry::python
