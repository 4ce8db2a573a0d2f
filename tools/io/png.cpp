#include "io/png.hpp"

#include <png.h>

#include <stdexcept>

#include "io/limits.hpp"

namespace tools {
namespace {

using ferry::PixelFormat;

struct PngError : std::runtime_error {
  using runtime_error::runtime_error;
};

[[noreturn]] void throwError(png_structp /*png*/, png_const_charp message) { throw PngError(message); }
void ignoreWarning(png_structp /*png*/, png_const_charp /*message*/) {}

struct Reader {
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throwError, ignoreWarning);
  png_infop info = png_create_info_struct(png);
};

struct Writer {
  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { png_destroy_write_struct(&png, &info); }

  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throwError, ignoreWarning);
  png_infop info = png_create_info_struct(png);
};

/// Sets libpng up to give one of kPngFormats.
PixelFormat chooseFormat(png_structp png, png_infop info) {
  const bool deep = png_get_bit_depth(png, info) == 16;
  const bool colour = (png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR) != 0;
  const bool alpha =
      (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
  png_set_expand(png);
  png_set_swap(png);
  if (!colour && !alpha) {
    return deep ? PixelFormat::Gray16 : PixelFormat::Gray8;
  }
  png_set_gray_to_rgb(png);
  if (deep) {
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    return PixelFormat::RGBA64;
  }
  return alpha ? PixelFormat::RGBA : PixelFormat::RGB;
}

}  // namespace

ferry::PotentialValue<Png> readPng(InputFile& file) try {
  constexpr std::size_t kBestDeflateRatio = 1032;
  const Reader reader;
  png_init_io(reader.png, file.stream());
  png_set_user_limits(reader.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_read_info(reader.png, reader.info);
  Png png{{{}, png_get_image_width(reader.png, reader.info), png_get_image_height(reader.png, reader.info)}, {}};
  FERRY_TRY(checkVideoSize(file.name(), png.spec.width, png.spec.height));
  // Checked now, so that a header cannot make the program allocate far more than the file could fill.
  if (const std::optional<std::size_t> left = file.bytesLeft();
      left && *left * kBestDeflateRatio < png_get_rowbytes(reader.png, reader.info) * png.spec.height) {
    return inputError(file.name(), "the PNG is truncated: {} bytes cannot hold {}x{} pixels", *left, png.spec.width,
                      png.spec.height);
  }
  png.spec.format = chooseFormat(reader.png, reader.info);
  png.pixels.resize(png.spec.packedBytes());
  for (int passes = png_set_interlace_handling(reader.png); passes > 0; --passes) {
    for (std::size_t at = 0; at < png.pixels.size(); at += png.spec.planeLayout(0).widthBytes) {
      png_read_row(reader.png, reinterpret_cast<png_bytep>(&png.pixels[at]), nullptr);
    }
  }
  return png;
} catch (const PngError& error) {
  return inputError(file.name(), "cannot read it as a PNG: {}",
                    std::feof(file.stream()) != 0 ? "it is truncated" : error.what());
}

ferry::Status writePng(OutputFile& file, const ferry::FrameSpec& spec, std::span<const std::byte> pixels) try {
  const ferry::PixelFormatInfo& format = ferry::describe(spec.format);
  const int colourType = (format.model == ferry::ColourModel::RGB ? PNG_COLOR_MASK_COLOR : 0) |
                         (format.hasAlpha() ? PNG_COLOR_MASK_ALPHA : 0);
  const Writer writer;
  png_init_io(writer.png, file.stream());
  png_set_IHDR(writer.png, writer.info, static_cast<png_uint_32>(spec.width), static_cast<png_uint_32>(spec.height),
               format.bits, colourType, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(writer.png, writer.info);
  png_set_swap(writer.png);
  for (std::size_t at = 0; at < pixels.size(); at += spec.planeLayout(0).widthBytes) {
    png_write_row(writer.png, reinterpret_cast<png_const_bytep>(&pixels[at]));
  }
  png_write_end(writer.png, nullptr);
  return ferry::Status::OK();
} catch (const PngError&) {
  return systemError(ferry::Origin::Output, file.name(), "write");
}

}  // namespace tools
