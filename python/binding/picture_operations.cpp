// Copies, fills, conversion, scaling and geometry.

#include "module.hpp"
#include "options.hpp"
#include "results.hpp"

namespace ferry::python {
namespace {

Picture copyPicture(const Arguments& arguments) {
  Call call(arguments);
  const auto source = arguments["picture"].as<Picture>();
  const auto operation = [](const Frame& dst, const ConstFrame& src, Stream stream) {
    return memcpyAsync(dst, src, stream);
  };
  return transform(call, arguments, source, source.spec, operation, Format::AsNamed);
}

void fillPicture(const Arguments& arguments) {
  Call call(arguments);
  const auto colour = arguments["colour"].as<Rgba>();
  const Picture picture = importPicture(arguments["picture"], Access::Write).picture;
  const Frame frame = call.frameOf(picture, Access::Write);
  call.run([&](Stream stream) { return fillAsync(frame, colour, stream); });
}

Picture convertPicture(const Arguments& arguments) {
  ConvertOptions options{.chroma = arguments["chroma"].as<ChromaFilter>(), .tone = toneIn(arguments)};
  arguments["demosaic"].into(options.bayer.demosaic);
  arguments["black_level"].into(options.bayer.blackLevel);
  if (const Argument balance = arguments["white_balance"]; balance.isGiven()) {
    balance.unpack(options.bayer.whiteBalance.red, options.bayer.whiteBalance.green, options.bayer.whiteBalance.blue);
  }
  Call call(arguments);
  const auto source = arguments["picture"].as<Picture>();
  return transform(call, arguments, source, source.spec, [&](const Frame& dst, const ConstFrame& src, Stream stream) {
    return convert(dst, src, stream, options);
  });
}

Picture resizePicture(const Arguments& arguments) {
  checkSizeIsGiven(arguments);
  const ResizeOptions options = resizeOptionsIn(arguments);
  Call call(arguments);
  const auto source = arguments["picture"].as<Picture>();
  return transform(call, arguments, source, source.spec, [&](const Frame& dst, const ConstFrame& src, Stream stream) {
    return resize(dst, src, stream, options);
  });
}

nb::tuple mappingOf(const Arguments& arguments) {
  const auto side = [&](const char* name) { return arguments[name].as<std::size_t>(); };
  const auto [origin, scale] = take(mapPicture(side("picture_width"), side("picture_height"), side("width"),
                                               side("height"), resizeOptionsIn(arguments)));
  return nb::make_tuple(nb::make_tuple(origin.x, origin.y), nb::make_tuple(scale.x, scale.y));
}

Picture orientPicture(const Arguments& arguments) {
  const auto orientation = arguments["orientation"].as<Orientation>();
  const ToneOptions tone = toneIn(arguments);
  Call call(arguments);
  const auto source = arguments["picture"].as<Picture>();
  return transform(call, arguments, source, orientedSpec(source.spec, orientation),
                   [&](const Frame& dst, const ConstFrame& src, Stream stream) {
                     return orient(dst, src, orientation, stream, tone);
                   });
}

template <typename Map>
using Warp = Status (*)(const Frame&, const ConstFrame&, const Map&, Stream, const WarpOptions&);

template <typename Map>
Picture warpPicture(Call& call, const Arguments& arguments, const Picture& source, const FrameSpec& natural,
                    Warp<Map> warp, const Map& map) {
  const WarpOptions options{arguments["filter"].as<WarpFilter>(), arguments["border"].as<Border>(),
                            arguments["colour"].valueOr(Rgba{}), toneIn(arguments)};
  return transform(
      call, arguments, source, natural,
      [&](const Frame& dst, const ConstFrame& src, Stream stream) { return warp(dst, src, map, stream, options); },
      Format::AnyAlike, options.border == Border::Leave ? Access::Update : Access::Write);
}

template <typename Matrix>
Picture warpByMatrix(const Arguments& arguments, Warp<Matrix> warp) {
  auto matrix = arguments["transform"].as<Matrix>();
  matrix.direction =
      arguments["inverse"].as<bool>() ? MatrixDirection::OutputToSource : MatrixDirection::SourceToOutput;
  Call call(arguments);
  const auto source = arguments["picture"].as<Picture>();
  return warpPicture(call, arguments, source, source.spec, warp, matrix);
}

Picture remapPicture(const Arguments& arguments) {
  const auto source = arguments["picture"].as<Picture>();
  const Array positions = pairsIn(arguments["table"]);
  Call call(arguments);
  PositionTable table{call.rowsOnDevice(positions, Access::Read)};
  if (const Argument spacing = arguments["spacing"]; spacing.isGiven()) {
    checkSizeIsGiven(arguments);
    TableSpacing& given = table.spacing.emplace();
    spacing.unpack(given.x, given.y);
  }
  const FrameSpec natural{source.spec.format, positions.shape[1], positions.shape[0], source.spec.colour};
  return warpPicture(call, arguments, source, natural, remap, table);
}

}  // namespace

void definePictureOperations(nb::module_& module) {
  define(module, "copy", copyPicture);
  define(module, "fill", fillPicture);
  define(module, "convert", convertPicture);
  define(module, "resize", resizePicture);
  define(module, "map_picture", mappingOf);
  define(module, "orient", orientPicture);
  define(module, "warp_affine", [](const Arguments& arguments) { return warpByMatrix(arguments, warpAffine); });
  define(module, "warp_perspective",
         [](const Arguments& arguments) { return warpByMatrix(arguments, warpPerspective); });
  define(module, "remap", remapPicture);
}

}  // namespace ferry::python
