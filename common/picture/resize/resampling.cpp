#include "picture/resize/resampling.hpp"

#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/format/components.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/launch/buffer_list.hpp"
#include "transfer/copy/table.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

kernels::Axis axisOf(std::size_t start, std::size_t fitted, std::size_t first, std::size_t size) {
  return {static_cast<int>(start), static_cast<int>(fitted), static_cast<int>(first), static_cast<int>(size),
          static_cast<long>((size << 32U) / fitted)};
}

kernels::FrameShape shapeForResampling(const FrameSpec& src, const FrameSpec& wanted, const ResampledOutput& output) {
  kernels::FrameShape shape = shapeForReading(src, wanted);
  shape.keepsFloats = int{holdsFloats(describe(src.format)) && kernels::holdsFloats(output.frame.shape.cellType)};
  // Alpha may weigh the colour of an output that has none.
  shape.colours.weights[3] = alphaWeightsOf(describe(src.format));
  return shape;
}

kernels::float4 sharesOfColour(const FrameSpec& spec, Rgba colour) {
  const std::span components = componentsOf(describe(spec.format));
  const auto share = [&](std::size_t index) {
    return index < components.size() ? static_cast<float>(shareOfColour(spec, components[index].letter, colour)) : 0.0F;
  };
  return {share(0), share(1), share(2), share(3)};
}

kernels::Picture pictureOf(const Cutout& cutout, const ResampledOutput& output, Fit fit, BufferListBuilder& buffers) {
  const auto& [frame, rect] = cutout;
  FrameSpec wanted = output.spec;
  wanted.colour.matrix = (output.ownMatrix ? frame.spec : wanted).colour.matrix;
  const KernelFrame source = placed(shapeForResampling(frame.spec, wanted, output), frame);
  kernels::Picture picture{};
  picture.shape = source.shape;
  for (std::size_t component = 0; component < kFramePointers; ++component) {
    const auto [buffer, offset] = buffers.add(source.planes[component].memory.address);
    picture.buffers[component] = buffer;
    picture.shape.components[component].topRow += offset;
  }

  const Rect place = placePicture(rect.width, rect.height, wanted.width, wanted.height, fit);
  picture.across = axisOf(place.x, place.width, rect.x, rect.width);
  picture.down = axisOf(place.y, place.height, rect.y, rect.height);

  const AlphaMode from = alphaModeOf(frame.spec);
  const AlphaMode to = alphaModeOf(wanted);
  picture.multipliesAlpha = int{from == AlphaMode::Straight};
  picture.dividesAlpha =
      int{from == AlphaMode::Straight ? to != AlphaMode::Premultiplied
                                      : from == AlphaMode::Premultiplied && to == AlphaMode::Straight};
  if (from != AlphaMode::Independent) {
    picture.black = sharesOfColour(wanted, {});
  }
  return picture;
}

kernels::Target targetOf(const ResampledOutput& output, Rgba padding) {
  kernels::Target target = output.target;
  target.padding = sharesOfColour(output.spec, padding);
  if (!describe(output.spec.format).hasAlpha()) {
    // A fourth component is padding, with all its bits set.
    target.bias.w = std::exchange(target.gain.w, 0.0F);
  }
  return target;
}

bool isPlain(const kernels::Picture& picture) {
  return picture.shape.cellType == kernels::CellByte && picture.shape.interlaced == 0 && picture.multipliesAlpha == 0;
}

/// The frame as rows on the stream's device, and demosaiced if it is Bayer.
PotentialValue<FrameRef> sampleable(Encoder& encoder, const FrameRef& frame, ScratchFrames& scratch) {
  const PixelFormatInfo& info = describe(frame.spec.format);
  if (info.model != ColourModel::Bayer) {
    return scratch.fetch(frame);
  }
  FrameSpec spec = frame.spec;
  spec.format = info.bits == 8 ? PixelFormat::RGB : PixelFormat::RGB48;
  FERRY_TRY_ASSIGN(const FrameRef demosaiced, scratch.make(spec));
  FERRY_TRY(enqueueConversion(encoder, demosaiced, frame, kPlainConversion));
  return demosaiced;
}

/// Whether one Picture describes them all, given where each one's first plane starts.
bool areAlike(std::span<const Cutout> cutouts) {
  const auto geometryOf = [](const Cutout& cutout) {
    const auto& [frame, rect] = cutout;
    const Address start = frame.planes[0].memory.address;
    std::array<std::pair<std::size_t, std::size_t>, kMaxPlanes> planes{};
    std::ranges::transform(planesOf(frame), planes.begin(), [&](const Area& plane) {
      return std::pair(plane.memory.address.offset - start.offset, plane.layout.pitchBytes);
    });
    return std::tuple(frame.spec, frame.bottomUp, planes, rect.x, rect.y, rect.width, rect.height);
  };
  return cutouts.size() <= kMaxListedBuffers && std::ranges::all_of(cutouts, [&](const Cutout& cutout) {
           const auto inFirstObject = [&](const Area& plane) {
             return plane.memory.address.object == cutout.frame.planes[0].memory.address.object;
           };
           return geometryOf(cutout) == geometryOf(cutouts.front()) &&
                  std::ranges::all_of(planesOf(cutout.frame), inFirstObject);
         });
}

/// Launches as many as fit in one launch, and gives their number.
PotentialValue<std::size_t> launchSome(Encoder& encoder, const ResampledOutput& output, std::span<const Cutout> cutouts,
                                       const ResizeOptions& options) {
  const bool alike = areAlike(cutouts);
  BufferListBuilder buffers;
  buffers.add(cutouts.front().frame.planes[0].memory.address);
  std::vector<kernels::Picture> pictures;
  while (pictures.size() < (alike ? 1 : cutouts.size()) &&
         buffers.hasRoomFor(planesOf(cutouts[pictures.size()].frame).size())) {
    pictures.push_back(pictureOf(cutouts[pictures.size()], output, options.fit, buffers));
  }
  const std::size_t count = alike ? cutouts.size() : pictures.size();
  const kernels::FrameShape& dst = output.frame.shape;
  const bool plain = std::ranges::all_of(pictures, isPlain) && dst.componentCount < 4 &&
                     dst.cellType <= kernels::CellFloat && dst.aligned != 0;
  const Range range(output.spec.width, divideRoundingUp<std::size_t>(output.spec.height, kernels::RowsPerItem), count);
  ResamplingLaunch launch{
      range.grouped({32, 4}), options.filter, plain, output.frame, targetOf(output, options.padding), buffers.list()};
  if (alike) {
    std::ranges::transform(cutouts, launch.buffers.begin(),
                           [](const Cutout& cutout) { return cutout.frame.planes[0].memory.address; });
    FERRY_TRY(resampleAlike(encoder, launch, pictures.front()));
  } else {
    FERRY_TRY(withTable(encoder, std::as_bytes(std::span(pictures)),
                        [&](const Area& table) { return resampleEach(encoder, launch, table); }));
  }
  return count;
}

}  // namespace

Status checkResizeOptions(const ResizeOptions& options) {
  if (options.filter > ResizeFilter::Area || options.fit > Fit::Letterbox) {
    return invalid("{} and {} are not a ResizeFilter and a Fit", static_cast<int>(options.filter),
                   static_cast<int>(options.fit));
  }
  return named("the padding", checkColour(options.padding));
}

Status enqueueResampling(Encoder& encoder, ResampledOutput output, std::span<const Cutout> cutouts,
                         const ResizeOptions& options) {
  ScratchFrames scratch(encoder);
  std::vector<Cutout> inReach(cutouts.begin(), cutouts.end());
  for (std::size_t index = 0; index < cutouts.size(); ++index) {
    // Crops of one frame usually come together, and need one copy of it.
    const bool repeats = index > 0 && cutouts[index].frame == cutouts[index - 1].frame;
    FERRY_TRY_ASSIGN(inReach[index].frame,
                     repeats ? inReach[index - 1].frame : sampleable(encoder, cutouts[index].frame, scratch));
    for (const Area& plane : planesOf(inReach[index].frame)) {
      FERRY_TRY(encoder.noteUse(plane.memory));
    }
  }
  for (std::span<const Cutout> left = inReach; !left.empty();) {
    FERRY_TRY_ASSIGN(const std::size_t count, launchSome(encoder, output, left, options));
    left = left.subspan(count);
    for (kernels::ComponentShape& component : output.frame.shape.components) {
      component.topRow += static_cast<long>(count) * output.target.pictureStrideBytes;
    }
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Rect placePicture(std::size_t pictureWidth, std::size_t pictureHeight, std::size_t width, std::size_t height, Fit fit) {
  Rect placed{0, 0, width, height};
  if (fit == Fit::Letterbox && pictureWidth > 0 && pictureHeight > 0) {
    const auto scaled = [](std::size_t side, std::size_t to, std::size_t from) {
      return std::max<std::size_t>((2 * side * to + from) / (2 * from), 1);
    };
    placed.width = std::min(width, scaled(pictureWidth, height, pictureHeight));
    placed.height = std::min(height, scaled(pictureHeight, width, pictureWidth));
    placed.x = (width - placed.width) / 2;
    placed.y = (height - placed.height) / 2;
  }
  return placed;
}

}  // namespace ferry::inline FERRY_ABI
