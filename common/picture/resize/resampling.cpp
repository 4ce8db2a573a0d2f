#include "picture/resize/resampling.hpp"

#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "runtime/launch/buffer_list.hpp"
#include "transfer/copy/table.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

kernels::Axis axisOf(std::size_t start, std::size_t fitted, std::size_t first, std::size_t size) {
  return {static_cast<int>(start), static_cast<int>(fitted), static_cast<int>(first), static_cast<int>(size),
          static_cast<long>((size << 32U) / fitted)};
}

/// A component that the frame lacks gives its first.
kernels::Samples samplesOf(const FrameRef& frame, char component, BufferListBuilder& buffers) {
  const PixelFormatInfo& info = describe(frame.spec.format);
  const auto* const holder = std::ranges::find_if(
      info.planes, [&](std::string_view letters) { return letters.find(component) != std::string_view::npos; });
  if (holder == info.planes.end()) {
    return samplesOf(frame, info.planes[0][0], buffers);
  }
  const auto plane = static_cast<std::size_t>(holder - info.planes.begin());
  const TexelFormat texel = info.texelOf(plane);
  const Subsampling step = component == 'U' || component == 'V' ? info.chroma : Subsampling{};
  const auto [buffer, offset] = buffers.add(frame.planes[plane].memory.address);
  return {offset + static_cast<long>(holder->find(component) * texel.channelBytes()),
          static_cast<long>(frame.planes[plane].layout.pitchBytes),
          buffer,
          static_cast<int>(texel.bytes()) / static_cast<int>(std::ranges::count(*holder, component)),
          static_cast<int>(step.x / 2),
          static_cast<int>(step.y / 2)};
}

kernels::Picture pictureOf(const Cutout& cutout, const ResampledOutput& output, Fit fit, BufferListBuilder& buffers) {
  const auto& [frame, rect] = cutout;
  const PixelFormatInfo& info = describe(frame.spec.format);
  kernels::Picture picture{};
  std::string components = componentsOf(info);
  components.resize(3, components[0]);
  components += 'A';
  for (std::size_t index = 0; index < components.size(); ++index) {
    picture.components[index] = samplesOf(frame, components[index], buffers);
  }

  FrameSpec wanted = output.spec;
  wanted.colour.matrix = (output.ownMatrix ? frame.spec : wanted).colour.matrix;
  const std::string channels = componentsOf(describe(wanted.format));
  for (std::size_t index = 0; index < channels.size(); ++index) {
    picture.weights[index] = kernelWeights(frame.spec, wanted, channels[index]);
  }
  picture.weights[3] =
      info.hasAlpha() ? kernels::float4{static_cast<float>(1 / topLevel(info)), 0, 0, 0} : kernels::float4{0, 0, 0, 1};

  const Rect placed = placePicture(rect.width, rect.height, wanted.width, wanted.height, fit);
  picture.across = axisOf(placed.x, placed.width, rect.x, rect.width);
  picture.down = axisOf(placed.y, placed.height, rect.y, rect.height);
  picture.sampleBytes = static_cast<int>(info.texelOf(0).channelBytes());
  picture.sampleMask = 0xFFFFU >> info.shift << info.shift;
  picture.keepsFloats = int{info.sampleType == ChannelType::F32 && (output.target.element == kernels::ElementF16 ||
                                                                    output.target.element == kernels::ElementF32)};
  return picture;
}

kernels::Target targetOf(const ResampledOutput& output, Rgba padding) {
  const PixelFormatInfo& info = describe(output.spec.format);
  const std::string channels = componentsOf(info) + (info.hasAlpha() ? "A" : "");
  const auto share = [&](std::size_t index) {
    return index < channels.size() ? static_cast<float>(shareOfColour(output.spec, channels[index], padding)) : 0.0F;
  };
  kernels::Target target = output.target;
  target.padding = {share(0), share(1), share(2), share(3)};
  target.height = static_cast<int>(output.spec.height);
  target.channels = static_cast<int>(channels.size());
  return target;
}

/// The frame as rows on the stream's device, in a layout that `Samples` can describe.
PotentialValue<FrameRef> sampleable(Encoder& encoder, FrameRef frame, ScratchFrames& scratch) {
  if (describe(frame.spec.format).model == ColourModel::Bayer) {
    FrameSpec spec = frame.spec;
    spec.format = PixelFormat::RGB;
    FERRY_TRY_ASSIGN(const FrameRef demosaiced, scratch.make(spec));
    FERRY_TRY(enqueueConversion(encoder, demosaiced, frame, ChromaFilter::Nearest));
    return demosaiced;
  }
  std::ranges::transform(frame.planes, frame.planes.begin(), backend::asRowsIfLinear);
  return scratch.fetch(frame, Reach::RowsOnly);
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
    return std::tuple(frame.spec, planes, rect.x, rect.y, rect.width, rect.height);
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
  while (pictures.size() < (alike ? 1 : cutouts.size()) && buffers.hasRoomFor(kMaxPlanes - 1)) {
    pictures.push_back(pictureOf(cutouts[pictures.size()], output, options.fit, buffers));
  }
  const std::size_t count = alike ? cutouts.size() : pictures.size();
  const kernels::Target target = targetOf(output, options.padding);
  const bool allBytes =
      std::ranges::all_of(pictures, [](const kernels::Picture& picture) { return picture.sampleBytes == 1; });
  const Range range(output.spec.width, divideRoundingUp<std::size_t>(output.spec.height, kernels::RowsPerItem), count);
  ResamplingLaunch launch{range.grouped({32, 4}), options.filter, allBytes && target.channels < 4,
                          asRow(output.memory),   target,         buffers.list()};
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
    output.memory = subRange(output.memory, count * static_cast<std::size_t>(output.target.pictureStride), {});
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
