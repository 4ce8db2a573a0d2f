// Frames, conversion, resizing, pictures as tensors, fields and optical flow.

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <ferry/colour.hpp>
#include <ferry/convert.hpp>
#include <ferry/field.hpp>
#include <ferry/fill.hpp>
#include <ferry/flow.hpp>
#include <ferry/frame.hpp>
#include <ferry/frame_spec.hpp>
#include <ferry/half.hpp>
#include <ferry/pixel_format.hpp>
#include <ferry/resize.hpp>
#include <ferry/to_tensor.hpp>

#include "check.hpp"

using namespace ferry;

namespace compatibility {
namespace {

/// In 8 bits: 204, 102 and 51.
constexpr Rgba kOrange{.red = 0.8F, .green = 0.4F, .blue = 0.2F, .alpha = 1};

UniqueFrame flatFrame(const FrameSpec& spec, Rgba colour) {
  UniqueFrame frame = uniqueFrame(spec, "flat").value();
  CHECK(fillBlocking(frame, colour).ok());
  return frame;
}

/// With its planes packed.
Bytes samplesOf(const ConstFrame& frame) {
  Bytes samples(frame.spec().packedBytes());
  CHECK(memcpyBlocking(Frame::wrap(frame.spec(), samples).value(), frame).ok());
  return samples;
}

struct KnownFormat {
  PixelFormat format;
  std::string_view name;
  ColourModel model;
  std::size_t planes;
  /// Of 4x2 pixels.
  std::size_t bytes;
};

constexpr KnownFormat kKnownFormats[] = {
    {PixelFormat::Gray8, "gray", ColourModel::Gray, 1, 8},
    {PixelFormat::Gray10, "gray10le", ColourModel::Gray, 1, 16},
    {PixelFormat::Gray16, "gray16le", ColourModel::Gray, 1, 16},
    {PixelFormat::GrayF32, "grayf32le", ColourModel::Gray, 1, 32},
    {PixelFormat::RGB, "rgb24", ColourModel::RGB, 1, 24},
    {PixelFormat::BGR, "bgr24", ColourModel::RGB, 1, 24},
    {PixelFormat::RGBA, "rgba", ColourModel::RGB, 1, 32},
    {PixelFormat::BGRA, "bgra", ColourModel::RGB, 1, 32},
    {PixelFormat::RGBA64, "rgba64le", ColourModel::RGB, 1, 64},
    {PixelFormat::GBRP, "gbrp", ColourModel::RGB, 3, 24},
    {PixelFormat::NV12, "nv12", ColourModel::YUV, 2, 12},
    {PixelFormat::NV21, "nv21", ColourModel::YUV, 2, 12},
    {PixelFormat::I420, "yuv420p", ColourModel::YUV, 3, 12},
    {PixelFormat::YV12, "yv12", ColourModel::YUV, 3, 12},
    {PixelFormat::I422, "yuv422p", ColourModel::YUV, 3, 16},
    {PixelFormat::I444, "yuv444p", ColourModel::YUV, 3, 24},
    {PixelFormat::YUY2, "yuyv422", ColourModel::YUV, 1, 16},
    {PixelFormat::UYVY, "uyvy422", ColourModel::YUV, 1, 16},
    {PixelFormat::P010, "p010le", ColourModel::YUV, 2, 24},
    {PixelFormat::P016, "p016le", ColourModel::YUV, 2, 24},
    {PixelFormat::I420P10, "yuv420p10le", ColourModel::YUV, 3, 24},
    {PixelFormat::I422P10, "yuv422p10le", ColourModel::YUV, 3, 32},
    {PixelFormat::I444P10, "yuv444p10le", ColourModel::YUV, 3, 48},
    {PixelFormat::I444P16, "yuv444p16le", ColourModel::YUV, 3, 48},
    {PixelFormat::BayerRGGB, "bayer_rggb8", ColourModel::Bayer, 1, 8},
    {PixelFormat::BayerBGGR, "bayer_bggr8", ColourModel::Bayer, 1, 8},
    {PixelFormat::BayerGRBG, "bayer_grbg8", ColourModel::Bayer, 1, 8},
    {PixelFormat::BayerGBRG, "bayer_gbrg8", ColourModel::Bayer, 1, 8},
};

Status formatDescriptions() {
  static_assert(kMaxPlanes >= 4 && kMaxFrameSide >= std::size_t{1} << 24U);
  const std::span<const PixelFormatInfo> all = pixelFormats();
  for (const KnownFormat& known : kKnownFormats) {
    const PixelFormatInfo& info = describe(known.format);
    CHECK(info.format == known.format && info.name == known.name && info.model == known.model);
    CHECK(info.planeCount() == known.planes && FrameSpec{known.format, 4, 2}.packedBytes() == known.bytes);
    CHECK(all[static_cast<std::size_t>(known.format)].name == known.name);
    CHECK(parsePixelFormat(known.name).value() == known.format);
  }
  CHECK(parsePixelFormat("I420").value() == PixelFormat::I420 && parsePixelFormat("p010").value() == PixelFormat::P010);
  CHECK(parsePixelFormat("gray8").ok() && parsePixelFormat("yuy2").ok() && parsePixelFormat("uyvy").ok());
  CHECK(!parsePixelFormat("no such format").ok());

  const PixelFormatInfo& p010 = describe(PixelFormat::P010);
  CHECK(p010.planes[0] == "Y" && p010.planes[1] == "UV" && p010.chroma == Subsampling{2, 2});
  CHECK(p010.sampleType == ChannelType::U16 && p010.bits == 10 && p010.shift == 6);
  CHECK(p010.texelOf(1) == TexelFormat::RG16 && p010.subsamplingOf(0) == Subsampling{.x = 1, .y = 1});
  CHECK(!p010.hasAlpha() && describe(PixelFormat::BGRA).hasAlpha());

  const FrameSpec odd{.format = PixelFormat::NV12, .width = 5, .height = 3, .colour = {}};
  CHECK(odd.planeLayout(1) == Layout2D{6, 2} && odd.packedBytes() == 27);
  CHECK(odd == FrameSpec{PixelFormat::NV12, 5, 3, {ColourMatrix::BT709, ColourRange::Limited, ChromaSiting::Left}});
  return {};
}

Status frameStorages() {
  const Stream stream = Stream::getDefault();
  const FrameSpec spec{PixelFormat::NV12, 4, 2};
  FERRY_TRY_ASSIGN(const Frame pinned, Frame::allocate(spec, "pinned", FrameStorage::Pinned, {}));
  FERRY_TRY_ASSIGN(const UniqueFrame rows, uniqueFrame(spec, "rows", FrameStorage::Pitched, {}));
  UniqueFrame tiled;
  FERRY_TRY(tiled.alloc(spec, "tiled", FrameStorage::Surfaces));
  CHECK(pinned.spec() == spec && pinned.format() == PixelFormat::NV12 && pinned.width() == 4 && pinned.height() == 2);

  FERRY_TRY(fillAsync(rows, {1, 1, 1, 1}, stream));
  FERRY_TRY(fillBlocking(rows->crop({2, 0, 2, 2}), Rgba{}, stream));
  FERRY_TRY(memcpyAsync(tiled, rows, stream));
  FERRY_TRY(memcpyBlocking(pinned, tiled, stream));
  const Bytes luma{235, 235, 16, 16, 235, 235, 16, 16};
  CHECK(onHost<std::uint8_t>(rows->pitchedPlane(0), 8) == luma);
  CHECK(onHost<std::uint8_t>(tiled->surfacePlane(0), 8) == luma);
  CHECK(onHost<std::uint8_t>(pinned.hostPlane(1), 4) == Bytes(4, 128));
  FERRY_TRY_ASSIGN(const std::span<std::byte> bytes, pinned.hostBytes());
  CHECK(bytes.size() == 12 && bytes[2] == std::byte{16});

  const ConstFrame readOnly = pinned;
  const BasicFrame<std::byte> borrowed = rows;
  CHECK(readOnly == pinned.as_const() && borrowed == rows.borrow() && !Frame().wasAllocated());
  CHECK(pinned.tagged({.range = ColourRange::Full}).spec().colour.range == ColourRange::Full);
  FERRY_TRY(pinned.release());
  CHECK(!readOnly.wasAllocated() && isRefused(memcpyBlocking(rows, readOnly)));
  return {};
}

Status wrappedFrames() {
  const FrameSpec spec{PixelFormat::NV12, 2, 2};
  const Bytes packed{1, 2, 3, 4, 5, 6};
  FERRY_TRY_ASSIGN(const ConstFrame host, ConstFrame::wrap(spec, packed));
  CHECK(samplesOf(host) == packed);

  const auto padded = onDevice(Bytes(12));
  FERRY_TRY_ASSIGN(const Frame placed,
                   Frame::wrap(spec, padded, {{1, 4}, PlanePlace{.offsetBytes = 8, .pitchBytes = 4}}));
  FERRY_TRY(memcpyBlocking(placed, host));
  CHECK(onHost(padded) == Bytes{0, 1, 2, 0, 0, 3, 4, 0, 5, 6, 0, 0});

  FERRY_TRY_ASSIGN(const auto luma, uniqueBuffer2D(4, 4, "luma"));
  FERRY_TRY_ASSIGN(Surface chroma, Surface::allocate(1, 1, TexelFormat::RG8, "chroma"));
  FERRY_TRY_ASSIGN(const Frame apart, Frame::wrapPlanes(spec, luma, chroma));
  FERRY_TRY(memcpyBlocking(apart, placed));
  CHECK(samplesOf(apart) == packed && onHost<std::uint8_t>(chroma, 2) == Bytes{5, 6});
  return {};
}

Status everyFormatConverts() {
  FERRY_TRY_ASSIGN(const UniqueFrame rgba, uniqueFrame({PixelFormat::RGBA, 4, 2}, "rgba"));
  for (const KnownFormat& known : kKnownFormats) {
    FERRY_TRY_ASSIGN(const UniqueFrame frame, uniqueFrame({known.format, 4, 2}, known.name));
    if (known.model == ColourModel::Bayer) {
      FERRY_TRY(memsetBlocking(frame->pitchedPlane(0), 120));
    } else {
      FERRY_TRY(fillBlocking(frame, kOrange));
    }
    FERRY_TRY(memsetToZeroBlocking(rgba->pitchedPlane(0)));
    FERRY_TRY(convert(rgba, frame, Stream::getDefault()));
    const bool hasColour = known.model == ColourModel::RGB || known.model == ColourModel::YUV;
    CHECK(hasColour ? repeats(samplesOf(rgba), {204, 102, 51, 255}, 3)
                    : repeats(samplesOf(rgba), {120, 120, 120, 255}, 3));
  }
  return {};
}

Status colourTags() {
  struct Row {
    ColourTags tags;
    double lumaOfRed;
  };
  const Row rows[] = {
      {{ColourMatrix::BT601, ColourRange::Limited, ChromaSiting::Centre}, 81.5},
      {{ColourMatrix::BT709, ColourRange::Full, ChromaSiting::Left}, 54.2},
      {{.matrix = ColourMatrix::BT2020, .range = ColourRange::Limited, .siting = ChromaSiting::TopLeft}, 73.5},
  };
  Status (*const convertFrame)(const Frame&, const ConstFrame&, Stream, ChromaFilter) = &convert;
  const Stream stream = Stream::getDefault();
  const UniqueFrame red = flatFrame({PixelFormat::RGBA, 4, 4}, {1, 0, 0});
  for (const Row& row : rows) {
    FERRY_TRY_ASSIGN(const UniqueFrame yuv, uniqueFrame({PixelFormat::NV12, 4, 4, row.tags}, "yuv"));
    FERRY_TRY(convert(yuv, red, stream));
    CHECK(yuv->spec().colour == row.tags);
    CHECK(repeats(onHost<std::uint8_t>(yuv->pitchedPlane(0), 16), {row.lumaOfRed}, 1));
    for (const ChromaFilter filter : {ChromaFilter::Nearest, ChromaFilter::Bilinear}) {
      const UniqueFrame back = flatFrame(red->spec(), {});
      FERRY_TRY(convertFrame(back, yuv, stream, filter));
      CHECK(repeats(samplesOf(back), {255, 0, 0, 255}, 3));
    }
  }
  return {};
}

Status resizing() {
  const Stream stream = Stream::getDefault();
  const UniqueFrame wide = flatFrame({PixelFormat::RGBA, 16, 8}, kOrange);
  const UniqueFrame square = flatFrame({PixelFormat::RGBA, 8, 8}, {});
  FERRY_TRY(resize(square, wide, stream));
  CHECK(repeats(samplesOf(square), {204, 102, 51, 255}, 1));

  const Rect place = placePicture(16, 8, 8, 8, Fit::Letterbox);
  CHECK(place.x == 0 && place.y == 2 && place.width == 8 && place.height == 4);
  CHECK(placePicture(16, 8, 8, 8, Fit::Stretch).height == 8);

  const ResizeOptions designated{.filter = ResizeFilter::Area, .fit = Fit::Letterbox, .padding = {0, 0, 1}};
  const ResizeOptions positional{ResizeFilter::Bilinear, Fit::Letterbox, {0, 0, 1, 1}};
  const auto resizeFrame = &resize;
  for (const ResizeOptions& options : {designated, positional}) {
    FERRY_TRY(fillAsync(square, {}, stream));
    FERRY_TRY(resizeFrame(square, wide, stream, options));
    CHECK(repeats(samplesOf(square->crop(place)), {204, 102, 51, 255}, 1));
    CHECK(repeats(samplesOf(square->crop({0, 0, 8, 2})), {0, 0, 255, 255}));
  }
  return {};
}

Status picturesAsTensors() {
  static_assert(kMaxTensorBatch >= 65535 && TensorSpec{3, 2}.elementsPerPicture() == 18);
  const Stream stream = Stream::getDefault();
  const UniqueFrame picture = flatFrame({PixelFormat::RGBA, 8, 8}, kOrange);

  const std::pair<TensorChannels, std::vector<double>> orders[] = {{TensorChannels::RGB, {204, 102, 51}},
                                                                   {TensorChannels::BGR, {51, 102, 204}},
                                                                   {TensorChannels::RGBA, {204, 102, 51, 255}},
                                                                   {TensorChannels::BGRA, {51, 102, 204, 255}},
                                                                   {TensorChannels::Gray, {120}}};
  for (const auto& [channels, pixel] : orders) {
    const TensorSpec spec{2, 2, TensorLayout::NHWC, channels, {}, 1, {0, 0, 0, 0}, {1, 1, 1, 1}};
    const auto bytes = onDevice(Bytes(spec.elementsPerPicture()));
    FERRY_TRY(toTensor(bytes, {picture}, spec, stream));
    CHECK(spec.channelCount() == pixel.size() && repeats(onHost(bytes), pixel, 1));
  }

  const TensorSpec normalised{.width = 2,
                              .height = 1,
                              .layout = TensorLayout::NCHW,
                              .channels = TensorChannels::RGB,
                              .resize = {.filter = ResizeFilter::Area},
                              .scale = 1 / 255.0F,
                              .mean = {0.3F, 0.4F, 0.7F},
                              .deviation = {0.5F, 1, 0.25F}};
  const TensorInput cropped(picture.borrow(), Rect{1, 1, 4, 4});
  CHECK(cropped.frame == picture.borrow_const() && cropped.crop->width == 4);
  const auto floats = onDevice(Floats(3 * normalised.elementsPerPicture()));
  FERRY_TRY(toTensor(floats, {picture, cropped, {picture, Rect{0, 0, 2, 2}}}, normalised, stream));
  CHECK(repeats(onHost(floats), {1, 1, 0, 0, -2, -2}, 0.01));

  const auto halves = onDevice(std::vector(normalised.elementsPerPicture(), Half{0}));
  FERRY_TRY(toTensor(halves.borrow(), {picture}, normalised, stream));
  CHECK(isNear(onHost(halves)[0].bits, Half{.bits = 0x3C00}.bits, 8));
  return {};
}

template <typename Cell>
std::vector<Cell> cellsOf(const UniqueField<Cell>& field) {
  return onHost<Cell>(field->cells(), field->shape().columns() * field->shape().rows());
}

template <typename Cell>
Cell middleOf(const UniqueField<Cell>& field) {
  const FieldShape& shape = field->shape();
  return cellsOf(field)[shape.rows() / 2 * shape.columns() + shape.columns() / 2];
}

Status fields() {
  static_assert(kRawStepsPerPixel == 32);
  const Stream stream = Stream::getDefault();
  const FieldShape coarse{.width = 9, .height = 8, .grid = 4};
  CHECK(coarse.columns() == 3 && coarse.rows() == 2 && coarse == FieldShape{9, 8, 4});

  FERRY_TRY_ASSIGN(const Field<RawFlowVector> raw, Field<RawFlowVector>::allocate(coarse, "raw", {}));
  FERRY_TRY_ASSIGN(const UniqueField<FlowVector> dense, uniqueField<FlowVector>({9, 8}, "dense", {}));
  FERRY_TRY(fillAsync(raw.cells(), RawFlowVector{.x = 64, .y = -16}, stream));
  FERRY_TRY(convert(dense, raw.as_const(), stream));
  CHECK(isNear(middleOf(dense).x, 2, 1e-3) && isNear(middleOf(dense).y, -0.5, 1e-3));
  CHECK(raw.wasAllocated() && raw.shape() == coarse && raw != Field<RawFlowVector>());
  FERRY_TRY(raw.release());
  CHECK(!raw.wasAllocated());

  FERRY_TRY_ASSIGN(const auto rows, uniqueBuffer2D(3 * sizeof(Disparity), 2, "mine"));
  FERRY_TRY_ASSIGN(const auto wrapped, Field<const Disparity>::wrap(coarse, rows.borrow()));
  UniqueField<RawDisparity> steps;
  FERRY_TRY(steps.alloc(coarse, "steps"));
  FERRY_TRY(fillAsync(rows, Disparity{.pixels = 1.5F}, stream));
  const FieldDestination destination = steps;
  const FieldSource source = AnyField<const std::byte>(wrapped);
  FERRY_TRY(convert(destination, source, stream));
  CHECK(middleOf(steps).steps == 48);
  return {};
}

constexpr std::size_t kSide = 64;

/// A texture that does not repeat, moved to the right.
UniqueFrame textureMovedBy(double shift) {
  Bytes pixels;
  for (std::size_t row = 0; row < kSide; ++row) {
    for (std::size_t column = 0; column < kSide; ++column) {
      const double x = static_cast<double>(column) - shift;
      const double y = static_cast<double>(row);
      const double waves =
          std::sin(0.31 * x + 0.13 * y) + std::sin(0.47 * y - 0.11 * x) + std::sin(0.73 * x + 0.59 * y);
      pixels.push_back(static_cast<std::uint8_t>(128 + 40 * waves));
    }
  }
  UniqueFrame frame = uniqueFrame({PixelFormat::Gray8, kSide, kSide}, "texture").value();
  CHECK(memcpyBlocking(frame->pitchedPlane(0), pixels).ok());
  return frame;
}

bool movesRightBy(const UniqueField<FlowVector>& flow, double pixels) {
  const FlowVector vector = middleOf(flow);
  return isNear(vector.x, pixels, 1) && isNear(vector.y, 0, 1);
}

Status warping() {
  const Stream stream = Stream::getDefault();
  const UniqueFrame first = textureMovedBy(0);
  const UniqueFrame aligned = flatFrame(first->spec(), {});
  FERRY_TRY_ASSIGN(const auto motion, uniqueField<FlowVector>({kSide, kSide, 8}, "motion"));
  FERRY_TRY(fillAsync(motion->cells(), FlowVector{4, 0}, stream));

  const Rect inside{8, 8, 16, 16};
  const Bytes samples = samplesOf(first->crop(inside));
  const std::vector<double> wanted(samples.begin(), samples.end());
  FERRY_TRY(warp(aligned, textureMovedBy(4), motion, stream));
  CHECK(repeats(samplesOf(aligned->crop(inside)), wanted, 1));
  FERRY_TRY(warp(aligned, textureMovedBy(-2), motion, stream, -0.5F));
  CHECK(repeats(samplesOf(aligned->crop(inside)), wanted, 1));
  return {};
}

Status flowEngines() {
  for (const FlowEngine engine : {FlowEngine::Auto, FlowEngine::Portable}) {
    FERRY_TRY_ASSIGN(const FlowCapabilities can, flowCapabilities(engine));
    CHECK(std::ranges::count(can.grids, 4U) == 1 && std::ranges::count(can.maxDisparities, 128U) == 1);
    CHECK(can.minWidth <= 8 && can.minHeight <= 8 && can.maxWidth >= 8192 && can.maxHeight >= 8192);
    CHECK(can.hintsInFlow && can.hintsInStereo && can.maxRegions >= 32 && !can.alignedRegions);
  }
  const PotentialValue<FlowCapabilities> hardware = flowCapabilities(FlowEngine::Hardware, {});
  CHECK(hardware.ok() ? !hardware.value().grids.empty() : hardware.status().getType() == ErrType::UnsupportedAction);
  return {};
}

Status flowOfAPair() {
  for (const FlowQuality quality : {FlowQuality::Fast, FlowQuality::Default, FlowQuality::Best}) {
    const FlowSpec spec{PixelFormat::Gray8, kSide, kSide, 2, quality, FlowMode::Flow, FlowEngine::Portable};
    FERRY_TRY_ASSIGN(FlowSession session, FlowSession::create(spec));
    FERRY_TRY_ASSIGN(const auto flow, uniqueField<FlowVector>(spec.fieldShape(), "flow"));
    FERRY_TRY(session.estimate(flow, textureMovedBy(0), textureMovedBy(3), Stream::getDefault()));
    CHECK(movesRightBy(flow, 3));
  }
  return {};
}

Status flowOfAVideo() {
  const Stream stream = Stream::getDefault();
  const FlowSpec spec{.format = PixelFormat::Gray8,
                      .width = kSide,
                      .height = kSide,
                      .grid = 1,
                      .quality = FlowQuality::Default,
                      .mode = FlowMode::Flow,
                      .engine = FlowEngine::Auto,
                      .cost = true,
                      .hints = true,
                      .temporalHints = true,
                      .regions = {{0, 16, 64, 32}},
                      .maxDisparity = 128,
                      .inputStorage = FrameStorage::Surfaces,
                      .device = {}};
  FlowSession session;
  FERRY_TRY_ASSIGN(session, FlowSession::create(spec, "video"));
  CHECK(session.spec().engine != FlowEngine::Auto && session.spec().fieldShape() == FieldShape{kSide, kSide});
  FERRY_TRY_ASSIGN(const auto flow, uniqueField<FlowVector>(spec.fieldShape(), "flow"));
  FERRY_TRY_ASSIGN(const auto cost, uniqueField<FlowCost>(spec.fieldShape(), "cost"));
  FERRY_TRY_ASSIGN(const auto hints, uniqueField<FlowVector>({kSide, kSide, 4}, "hints"));
  FERRY_TRY(fillAsync(hints->cells(), FlowVector{.x = 2, .y = 0}, stream));

  FERRY_TRY(session.push(textureMovedBy(0), stream));
  FERRY_TRY_ASSIGN(const Frame input, session.nextInput(stream));
  FERRY_TRY(memcpyAsync(input, textureMovedBy(2), stream));
  FERRY_TRY(session.push(input, stream));
  FERRY_TRY(session.estimate(flow, stream, {.cost = cost, .hints = hints}));
  CHECK(movesRightBy(flow, 2));
  CHECK(middleOf(cost).value < 255 && cellsOf(cost).front().value == 255);

  FERRY_TRY(session.push(textureMovedBy(6), stream));
  FERRY_TRY(session.estimate(flow, stream));
  CHECK(movesRightBy(flow, 4));

  session.restart();
  CHECK(!session.estimate(flow, stream).ok());
  return {};
}

Status stereo() {
  const FlowSpec spec{PixelFormat::Gray8,
                      kSide,
                      kSide,
                      1,
                      FlowQuality::Default,
                      FlowMode::Stereo,
                      FlowEngine::Portable,
                      true,
                      false,
                      false,
                      {},
                      16,
                      FrameStorage::Pitched,
                      {}};
  FERRY_TRY_ASSIGN(FlowSession session, FlowSession::create(spec, "stereo"));
  FERRY_TRY_ASSIGN(const auto disparities, uniqueField<Disparity>(spec.fieldShape(), "disparities"));
  FERRY_TRY_ASSIGN(const auto cost, uniqueField<FlowCost>(spec.fieldShape(), "cost"));
  const FlowExtras extras{cost, std::nullopt};
  FERRY_TRY(session.estimate(disparities, textureMovedBy(0), textureMovedBy(-3), Stream::getDefault(), extras));
  CHECK(isNear(middleOf(disparities).pixels, 3, 1));
  return {};
}

}  // namespace

Cases pictureCases() {
  return {CASE(formatDescriptions),
          CASE(frameStorages),
          CASE(wrappedFrames),
          CASE(everyFormatConverts),
          CASE(colourTags),
          CASE(resizing),
          CASE(picturesAsTensors),
          CASE(fields),
          CASE(warping),
          CASE(flowEngines),
          CASE(flowOfAPair),
          CASE(flowOfAVideo),
          CASE(stereo)};
}

}  // namespace compatibility
