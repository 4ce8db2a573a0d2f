// Layers, boxes and rectangles.

#include "module.hpp"
#include "options.hpp"
#include "results.hpp"

namespace ferry::python {
namespace {

/// Each is a dict of the fields of a ferry.Layer.
std::vector<Layer> layersIn(Call& call, const Argument& argument) {
  std::vector<Layer> layers;
  const nb::tuple all = argument.items();
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Argument layer = argument.item(all, index);
    layers.push_back({call.frameOf(layer["picture"].as<Picture>(), Access::Read), layer["x"].as<std::ptrdiff_t>(),
                      layer["y"].as<std::ptrdiff_t>(), layer["opacity"].as<float>(), call.maskIn(layer["mask"]),
                      layer["wrap_x"].as<bool>()});
  }
  return layers;
}

Picture blendLayers(const Arguments& arguments) {
  const ToneOptions tone = toneIn(arguments);
  Call call(arguments);
  if (arguments["out"].object.is(arguments["picture"].object)) {
    Picture picture = destinationIn(call, arguments, {.colour = {.alpha = AlphaMode::Straight}}, Access::Update);
    const Frame frame = call.frameOf(picture, Access::Update);
    const std::vector<Layer> layers = layersIn(call, arguments["layers"]);
    call.run([&](Stream stream) { return blend(frame, layers, stream, tone); });
    return picture;
  }
  const auto background = arguments["picture"].as<Picture>();
  call.use(background.planes[0].memory);
  const std::vector<Layer> layers = layersIn(call, arguments["layers"]);
  return transform(call, arguments, background, background.spec,
                   [&](const Frame& dst, const ConstFrame& src, Stream stream) {
                     return blendInto(dst, src, layers, stream, tone);
                   });
}

Frame canvasIn(Call& call, const Arguments& arguments) {
  return call.frameOf(importPicture(arguments["picture"], Access::Update).picture, Access::Update);
}

void drawBoxesOn(const Arguments& arguments) {
  const BoxStyle style{arguments["colour"].as<Rgba>(), arguments["thickness"].as<float>()};
  Call call(arguments);
  const Frame frame = canvasIn(call, arguments);
  const DeviceBoxes boxes = deviceBoxesIn(call, arguments);
  call.run([&](Stream stream) { return drawBoxes(frame, boxes, style, stream); });
}

std::vector<StyledBox> rectanglesOnHost(const Array& rows) {
  std::vector<StyledBox> rectangles(rows.shape[0]);
  packOnHost(std::as_writable_bytes(std::span(rectangles)), rows);
  return rectangles;
}

void drawRectanglesOn(const Arguments& arguments) {
  constexpr std::size_t kNumbers = sizeof(StyledBox) / sizeof(float);
  Call call(arguments);
  const Frame frame = canvasIn(call, arguments);
  const Array rows = numberRowsIn(arguments["rectangles"], kNumbers).sliced(1, 0, kNumbers);
  // Those that the host can read now get its checks.
  if (rows.memory->onHost != nullptr && !rows.memory->lastUser && !arguments["count"].isGiven() && !isRecording()) {
    const std::vector<StyledBox> listed = rectanglesOnHost(rows);
    call.run([&](Stream stream) { return drawRectangles(frame, listed, stream); });
    return;
  }
  const DeviceRectangles rectangles{call.packedOnDevice<StyledBox>(rows, Access::Read),
                                    countIn(call, arguments["count"])};
  call.run([&](Stream stream) { return drawDeviceRectangles(frame, rectangles, stream); });
}

}  // namespace

void defineOverlays(nb::module_& module) {
  define(module, "blend", blendLayers);
  define(module, "draw_boxes", drawBoxesOn);
  define(module, "draw_rectangles", drawRectanglesOn);
}

}  // namespace ferry::python
