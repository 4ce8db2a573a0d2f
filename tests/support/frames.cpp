#include "support/frames.hpp"

namespace ferry::test {

Picture pictureOf(const FrameSpec& spec, const std::function<double(std::size_t, std::size_t, std::size_t)>& levelAt) {
  Picture picture(spec);
  picture.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
    picture.setLevel(component, x, y, levelAt(component, x, y));
  });
  return picture;
}

Picture randomPicture(const FrameSpec& spec, Random& random) {
  const Picture pixel({spec.format, 1, 1});
  return pictureOf(spec, [&](std::size_t component, std::size_t /*x*/, std::size_t /*y*/) {
    return static_cast<double>(random.between(0, static_cast<std::size_t>(pixel.topLevel(component))));
  });
}

UniqueFrame upload(const Picture& picture, FrameStorage storage) {
  UniqueFrame frame = take(uniqueFrame(picture.spec, "picture", storage));
  REQUIRE_OK(memcpyBlocking(frame, take(ConstFrame::wrap(picture.spec, picture.bytes))));
  return frame;
}

Picture download(const ConstFrame& frame) {
  Picture picture(frame.spec());
  REQUIRE_OK(memcpyBlocking(take(Frame::wrap(picture.spec, picture.bytes)), frame));
  return picture;
}

void requireColours(const Picture& actual, const std::vector<Pixel>& colours, double tolerance,
                    ColourMatrix grayMatrix) {
  const auto colourAt = [&](std::size_t x, std::size_t y) { return colours[y * actual.spec.width + x]; };
  const std::string mismatch = firstMismatch(actual, colourAt, tolerance, grayMatrix);
  REQUIRE_MESSAGE(mismatch.empty(), mismatch);
}

void requireConverted(const Picture& actual, const Picture& source, const ConvertOptions& options) {
  const std::string mismatch = firstMismatch(actual, source, options);
  REQUIRE_MESSAGE(mismatch.empty(), "from ", describe(source.spec.format).name, ", ", mismatch);
}

ColourTags randomTags(Random& random) {
  return {static_cast<ColourMatrix>(random.between(0, 2)), static_cast<ColourRange>(random.between(0, 1)),
          static_cast<ChromaSiting>(random.between(0, 2))};
}

Picture converted(const Picture& source, PixelFormat format, ColourTags tags, const ConvertOptions& options) {
  const UniqueFrame dst = take(uniqueFrame({format, source.spec.width, source.spec.height, tags}, "converted"));
  REQUIRE_OK(convert(dst, upload(source), Stream::getDefault(), options));
  return download(dst);
}

PlacedFrame::PlacedFrame(const FrameSpec& spec, std::span<const Storage> storages, Random& random) {
  const PixelFormatInfo& info = describe(spec.format);
  Frame::PlaneList planes;
  for (std::size_t plane = 0; plane < info.planeCount(); ++plane) {
    Storage storage = storages[random.between(0, storages.size() - 1)];
    storage = storage == Storage::Surface && info.texelOf(plane).channels == 3 ? Storage::Buffer2D : storage;
    const TexelFormat texel = storage == Storage::Surface ? info.texelOf(plane) : TexelFormat::R8;
    const std::size_t width = spec.planeLayout(plane).widthBytes / texel.bytes();
    const std::size_t height = spec.planeLayout(plane).height;
    const std::size_t margin = random.between(1, 20);
    canvases_.emplace_back(storage, width + margin, height + 2, texel, random);
    places_.push_back(placeRandomly(random, width, height, width + margin, height + 2));
    planes.push_back(canvases_.back().view(places_.back()));
  }
  frame_ = take(Frame::wrapPlanes(spec, planes));
}

void PlacedFrame::requireGuardsIntact() {
  for (std::size_t plane = 0; plane < canvases_.size(); ++plane) {
    Canvas& canvas = canvases_[plane];
    REQUIRE_OK(memsetToZeroBlocking(canvas.view(places_[plane])));
    canvas.modelFill(places_[plane], {0});
    REQUIRE_BYTES(canvas.actual(), canvas.expected());
  }
}

}  // namespace ferry::test
