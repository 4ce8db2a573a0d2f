#include "stitch/stored_picture.hpp"

#include <cmath>
#include <string>

namespace tools {
namespace {

using ferry::ColourModel;
using ferry::kernels::SampleGrid;
using ferry::kernels::StoredPicture;

bool canBeSampled(const ferry::FrameSpec& spec) {
  const ferry::PixelFormatInfo& info = ferry::describe(spec.format);
  return info.packing == ferry::Packing::WholeSamples && info.model != ColourModel::Bayer &&
         (info.sampleType == ferry::ChannelType::U8 || info.sampleType == ferry::ChannelType::U16) &&
         (info.model == ColourModel::RGB || info.planes[0] == "Y") && spec.colour.scan == ferry::Scan::Progressive &&
         (!info.hasAlpha() || info.chroma == ferry::Subsampling{});
}

/// The weights of red and of blue in luma.
std::array<float, 2> lumaWeightsOf(ferry::ColourMatrix matrix) {
  if (matrix == ferry::ColourMatrix::BT601) {
    return {0.299F, 0.114F};
  }
  return matrix == ferry::ColourMatrix::BT709 ? std::array{0.2126F, 0.0722F} : std::array{0.2627F, 0.0593F};
}

void setColourMap(StoredPicture& picture, const ferry::FrameSpec& spec) {
  const ferry::PixelFormatInfo& info = ferry::describe(spec.format);
  const auto top = static_cast<float>(picture.bits);
  if (info.model != ColourModel::YUV) {
    picture.toColour[0].x = picture.toColour[1].y = picture.toColour[2].z = 1 / top;
    return;
  }
  const float unit = std::ldexp(1.0F, info.bits + info.shift - 8);
  const bool limited = spec.colour.range == ferry::ColourRange::Limited;
  const float black = limited ? 16 * unit : 0;
  const float ofLuma = 1 / (limited ? 219 * unit : top);
  const float ofChroma = 2 / (limited ? 224 * unit : top);
  const auto row = [&](float u, float v) {
    return ferry::kernels::float4{ofLuma, u * ofChroma, v * ofChroma,
                                  -black * ofLuma - 128 * unit * (u + v) * ofChroma};
  };
  const auto [red, blue] = lumaWeightsOf(spec.colour.matrix);
  const float green = 1 - red - blue;
  picture.toColour[0] = row(0, 1 - red);
  picture.toColour[1] = row(-blue * (1 - blue) / green, -red * (1 - red) / green);
  picture.toColour[2] = row(1 - blue, 0);
}

struct GridAxis {
  float scale, offset, most;
  unsigned stride;
};

/// Along one axis of a frame that has `pixels` for the camera's, with a sample for every `subsampling` of them.
GridAxis gridAxisOf(std::size_t cameraPixels, std::size_t pixels, std::size_t subsampling, bool centred,
                    std::size_t strideBytes) {
  const std::size_t last = (pixels - 1) / subsampling;
  const float zoom = static_cast<float>(pixels) / static_cast<float>(cameraPixels);
  const auto spacing = static_cast<float>(subsampling);
  const float site = centred ? (spacing - 1) / 2 : 0;
  return {zoom / spacing, ((zoom - 1) / 2 - site) / spacing, std::nextafter(static_cast<float>(last), 0.0F),
          last > 0 ? static_cast<unsigned>(strideBytes) : 0};
}

SampleGrid gridOfPlane(const ferry::FrameSpec& spec, std::size_t plane, const ferry::FrameSpec& camera) {
  const ferry::PixelFormatInfo& info = ferry::describe(spec.format);
  const ferry::Subsampling subsampling = info.subsamplingOf(plane);
  const ferry::ChromaSiting siting = spec.colour.siting;
  const GridAxis x = gridAxisOf(camera.width, spec.width, subsampling.x, siting == ferry::ChromaSiting::Centre,
                                info.texelOf(plane).bytes());
  const GridAxis y = gridAxisOf(camera.height, spec.height, subsampling.y, siting != ferry::ChromaSiting::TopLeft,
                                spec.planeLayout(plane).widthBytes);
  return {{x.scale, y.scale}, {x.offset, y.offset}, {x.most, y.most}, x.stride, y.stride};
}

/// The letters of a StoredPicture's components.
std::string_view componentsOf(ColourModel model) {
  if (model == ColourModel::Gray) {
    return "YYYA";
  }
  return model == ColourModel::RGB ? "RGBA" : "YUVA";
}

}  // namespace

ferry::PotentialValue<StoredPicture> storedPictureOf(const PackedFrame& frame, const ferry::FrameSpec& camera) {
  const ferry::PixelFormatInfo& info = ferry::describe(frame.spec.format);
  if (!canBeSampled(frame.spec)) {
    return ferry::Status{ferry::Origin::Input, ferry::ErrType::UnsupportedAction,
                         "the stitcher cannot sample this " + std::string(info.name) + " camera; convert it first"};
  }
  StoredPicture picture{};
  picture.sampleBytes = info.sampleType == ferry::ChannelType::U8 ? 1 : 2;
  picture.bits = ((1U << info.bits) - 1) << info.shift;
  picture.alphaScale = info.hasAlpha() ? 1 / static_cast<float>(picture.bits) : 0;
  setColourMap(picture, frame.spec);
  std::size_t start = frame.offsetBytes;
  for (std::size_t plane = 0; plane < info.planeCount(); ++plane) {
    for (std::size_t component = 0; component < 4; ++component) {
      const std::size_t place = info.planes[plane].find(componentsOf(info.model)[component]);
      if (place == std::string_view::npos) {
        continue;
      }
      picture.starts[component] = static_cast<long>(start) + static_cast<long>(place) * picture.sampleBytes;
      if (component < 2) {
        picture.grids[component] = gridOfPlane(frame.spec, plane, camera);
      }
    }
    const ferry::Layout2D rows = frame.spec.planeLayout(plane);
    start += rows.widthBytes * rows.height;
  }
  return picture;
}

}  // namespace tools
