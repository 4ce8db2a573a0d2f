// The ways to make a ferry.Frame, and its views.

#include <nanobind/stl/string_view.h>

#include "base/arithmetic.hpp"
#include "module.hpp"
#include "picture/frame/frames.hpp"

namespace ferry::python {
namespace {

FrameSpec specIn(const Arguments& arguments, std::size_t width, std::size_t height) {
  const auto name = arguments["format"].as<FormatName>();
  const ColourTags tags{.range = name.range.value_or(ColourRange::Limited), .alpha = AlphaMode::Straight};
  return checked({name.format, arguments["width"].valueOr(width), arguments["height"].valueOr(height),
                  arguments["tags"].valueOr(tags)});
}

/// Bytes in a line as rows. With a negative pitch the last is the top.
Array rowsAtPitch(const Array& line, const Array& wanted, std::ptrdiff_t pitch, std::size_t plane) {
  const std::size_t rows = wanted.shape[0];
  const std::size_t rowBytes = wanted.shape[1] * wanted.shape[2] * wanted.elementBytes();
  const std::size_t distance = pitch < 0 ? 0 - static_cast<std::size_t>(pitch) : static_cast<std::size_t>(pitch);
  const std::size_t bytes = rows == 0 ? 0 : detail::checkedProduct(rows - 1, distance, rowBytes).value_or(SIZE_MAX);
  if (!line.isPacked() || distance < rowBytes || bytes > line.packedBytes()) {
    refuse("plane {} is {}, and must hold {} rows of {} bytes at a pitch of {}", plane, line.inWords(), rows, rowBytes,
           pitch);
  }
  Array view = line.reinterpreted(wanted.type, wanted.shape, pitch < 0 && rows > 0 ? bytes - rowBytes : 0);
  view.strideBytes[0] = pitch;
  return view;
}

/// Rows as texels and samples. Nothing if they cannot be.
std::optional<Array> asTexels(const Array& rows, const Array& wanted) {
  const std::size_t samples = wanted.shape[2];
  const bool isSigned = rows.type.code == DataType::Code::Int && rows.type.bits == 16;  // PyTorch's usual 16 bits.
  Array view = rows;
  view.type.code = isSigned ? DataType::Code::UInt : rows.type.code;
  if (rows.rank() < 2 || rows.rank() > 3 || (view.type != wanted.type && rows.type != kUInt8)) {
    return std::nullopt;
  }
  if (view.type == wanted.type && rows.rank() == 3 && rows.shape[2] == samples) {
    return view;
  }
  if (view.type == wanted.type && rows.rank() == 2) {
    view.shape = {rows.shape[0], rows.shape[1] / samples, samples};
    view.strideBytes = {rows.strideBytes[0], rows.strideBytes[1] * static_cast<std::int64_t>(samples),
                        rows.strideBytes[1]};
    return view;
  }
  const std::size_t texels = rows.sliced(0, 0, 1).packedBytes() / (samples * wanted.elementBytes());
  view = rows.reinterpreted(wanted.type, {rows.shape[0], texels, samples});
  view.strideBytes[0] = rows.strideBytes[0];
  return rows.isPacked(1) ? std::optional(view) : std::nullopt;
}

Picture fromPlanes(const Arguments& arguments) {
  const auto given = arguments["planes"].as<std::vector<Array>>();
  const PixelFormatInfo& info = describe(arguments["format"].as<FormatName>().format);
  const auto pitches = arguments["pitches"].valueOr(std::vector<std::ptrdiff_t>());
  if (given.size() != info.planeCount() || (!pitches.empty() && pitches.size() != given.size())) {
    refuse("{} has {} planes, and {} were given{}", info.name, info.planeCount(), given.size(),
           pitches.empty() ? "" : fmt::format(" with {} pitches", pitches.size()));
  }
  const bool isSized = arguments["width"].isGiven() && arguments["height"].isGiven();
  if (!isSized && (given[0].rank() < 2 || info.packing == Packing::V210 || !pitches.empty())) {
    refuse("these planes do not tell the frame's size; give a width and a height");
  }
  const std::size_t rowBytes = given[0].rank() < 2 ? 0 : given[0].sliced(0, 0, 1).packedBytes();
  Picture picture = packedPicture(
      specIn(arguments, rowBytes / info.texelOf(0).bytes() * info.subsamplingOf(0).x, given[0].shape[0]), {});
  const bool mayBePadded = arguments["width"].isGiven() || arguments["height"].isGiven();
  for (std::size_t plane = 0; plane < given.size(); ++plane) {
    Array& wanted = picture.planes[plane];
    if (given[plane].rank() == 1 || !pitches.empty()) {
      wanted = rowsAtPitch(given[plane], wanted, pitches.empty() ? wanted.strideBytes[0] : pitches[plane], plane);
      continue;
    }
    const std::optional texels = asTexels(given[plane], wanted);
    if (!texels || texels->shape[0] < wanted.shape[0] || texels->shape[1] < wanted.shape[1] ||
        (!mayBePadded && given[plane].packedBytes() != wanted.packedBytes())) {
      refuse("plane {} is {}, and for {} must be {}", plane, given[plane].inWords(),
             detail::sizeAndFormat(picture.spec), wanted.inWords());
    }
    wanted = texels->sliced(0, 0, wanted.shape[0]).sliced(1, 0, wanted.shape[1]);
  }
  return picture;
}

Picture fromBuffer(const Arguments& arguments) {
  const auto bytes = arguments["data"].as<Array>();
  const FrameSpec spec = specIn(arguments, arguments["width"].as<std::size_t>(), arguments["height"].as<std::size_t>());
  if (!bytes.isPacked() || bytes.packedBytes() != spec.packedBytes()) {
    refuse("data is {}, and for {} must be {} bytes with no gaps", bytes.inWords(), detail::sizeAndFormat(spec),
           spec.packedBytes());
  }
  return packedPicture(spec, bytes);
}

Picture asFrame(const Arguments& arguments) {
  const auto name = arguments["format"].valueOr(std::optional<FormatName>());
  Picture picture =
      importPicture(arguments["picture"], Access::Read, name ? std::optional(name->format) : std::nullopt).picture;
  if (name && name->format != picture.spec.format) {
    refuse("the picture is {}, and cannot be taken as {}; see Frame.from_planes and convert",
           detail::sizeAndFormat(picture.spec), describe(name->format).name);
  }
  arguments["tags"].into(picture.spec.colour);
  checked(picture.spec);
  return picture;
}

Picture empty(const Arguments& arguments) {
  return Call(arguments).allocate(
      specIn(arguments, arguments["width"].as<std::size_t>(), arguments["height"].as<std::size_t>()));
}

Picture crop(const Arguments& arguments) {
  Picture picture = selfIn<Picture>(arguments);
  const Rect rect{arguments["x"].as<std::size_t>(), arguments["y"].as<std::size_t>(),
                  arguments["width"].as<std::size_t>(), arguments["height"].as<std::size_t>()};
  // The library knows which crops are allowed and what they do to a mosaic. This frame's memory is never touched.
  std::byte nowhere{};
  const Frame cropped = take(Frame::wrap(picture.spec, &nowhere)).crop(rect);
  check(detail::checkFrame(detail::Access::ref(cropped), "the crop"));
  const PixelFormatInfo& info = describe(picture.spec.format);
  const FrameSpec before{picture.spec.format, rect.x, rect.y};
  picture.spec = cropped.spec();
  for (std::size_t plane = 0; plane < picture.planeCount(); ++plane) {
    const std::size_t texelBytes = info.texelOf(plane).bytes();
    const Layout2D kept = picture.spec.planeLayout(plane);
    picture.planes[plane] =
        picture.planes[plane]
            .sliced(0, rect.y / info.subsamplingOf(plane).y, kept.height)
            .sliced(1, before.planeLayout(plane).widthBytes / texelBytes, kept.widthBytes / texelBytes);
  }
  return picture;
}

nb::list planesOf(const Picture& picture) {
  nb::list planes;
  for (const Array& plane : std::span(picture.planes).first(picture.planeCount())) {
    planes.append(plane.shape[2] == 1 ? plane.at(2, 0) : plane);
  }
  return planes;
}

nb::dict tagsOf(const Picture& picture) {
  const ColourTags& colour = picture.spec.colour;
  nb::dict tags;
  tags["matrix"] = nameOf(colour.matrix);
  tags["range"] = nameOf(colour.range);
  tags["siting"] = nameOf(colour.siting);
  tags["alpha"] = nameOf(colour.alpha);
  tags["scan"] = nameOf(colour.scan);
  tags["transfer"] = nameOf(colour.transfer);
  tags["primaries"] = nameOf(colour.primaries);
  return tags;
}

nb::list formatNames(const Arguments& /*arguments*/) {
  nb::list names;
  for (const PixelFormatInfo& info : pixelFormats()) {
    names.append(info.name);
  }
  return names;
}

}  // namespace

void defineFrames(nb::module_& module) {
  defineBase<Picture>(module, "Frame")
      .def_prop_ro("format", [](const Picture& picture) { return describe(picture.spec.format).name; })
      .def_prop_ro("width", [](const Picture& picture) { return picture.spec.width; })
      .def_prop_ro("height", [](const Picture& picture) { return picture.spec.height; })
      .def_prop_ro("has_alpha", [](const Picture& picture) { return describe(picture.spec.format).hasAlpha(); })
      .def("_planes", planesOf)
      .def("_tags", tagsOf);
  define(module, "pixel_formats", formatNames);
  define(module, "from_planes", fromPlanes);
  define(module, "from_buffer", fromBuffer);
  define(module, "as_frame", asFrame);
  define(module, "empty", empty);
  define(module, "crop", crop);
}

}  // namespace ferry::python
