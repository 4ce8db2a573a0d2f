// AVFrames that are made by hand. FFmpeg's own description of each format is the reference.

#include <ferry/ffmpeg.hpp>

extern "C" {
#include <libavutil/display.h>
}

#include "support/frames.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

ffmpeg::UniqueAVFrame blankAVFrame(AVPixelFormat format, int width, int height) {
  ffmpeg::UniqueAVFrame frame(av_frame_alloc());
  frame->format = format;
  frame->width = width;
  frame->height = height;
  REQUIRE(av_frame_get_buffer(frame.get(), 0) == 0);
  return frame;
}

/// Calls `visit(component, row, samples)` with each row of the picture's levels.
template <typename Visit>
void forEachRowOf(const Picture& picture, const Visit& visit) {
  for (std::size_t component = 0; component < componentCount(picture.spec.format); ++component) {
    const Subsampling step = subsamplingOf(picture.spec.format, component);
    for (std::size_t y = 0; y * step.y < picture.spec.height; ++y) {
      std::vector<std::uint16_t> levels;
      for (std::size_t x = 0; x * step.x < picture.spec.width; ++x) {
        levels.push_back(static_cast<std::uint16_t>(picture.level(component, x, y)));
      }
      visit(static_cast<int>(component), static_cast<int>(y), levels);
    }
  }
}

void requireHolds(const AVFrame& frame, const Picture& picture) {
  const AVPixFmtDescriptor* const format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
  forEachRowOf(picture, [&](int component, int y, const std::vector<std::uint16_t>& levels) {
    std::vector<std::uint16_t> read(levels.size());
    av_read_image_line(read.data(), planes.data(), frame.linesize, format, 0, y, component,
                       static_cast<int>(read.size()), 0);
    REQUIRE(read == levels);
  });
}

TEST_CASE("every shared format has its samples where FFmpeg says, coming in and going out") {
  Random random(201);
  const Stream stream = Stream::getDefault();
  std::size_t shared = 0;
  for (const PixelFormat format : outputFormats()) {
    const PotentialValue<AVPixelFormat> theirs = ffmpeg::toAVPixelFormat(format);
    if (!theirs.ok() || isFloat(format)) {
      continue;
    }
    INFO(describe(format).name);
    ++shared;
    const Picture picture = randomPicture({format, 37, 11}, random);
    const ffmpeg::UniqueAVFrame out = take(ffmpeg::toAVFrame(upload(picture), stream));
    CHECK(out->format == theirs.value());
    CHECK(out->linesize[0] % 64 == 0);
    requireHolds(*out, picture);

    const ffmpeg::UniqueAVFrame in = blankAVFrame(theirs.value(), 37, 11);
    REQUIRE(av_frame_copy(in.get(), out.get()) >= 0);
    const ffmpeg::IncomingFrame frame = take(ffmpeg::fromAVFrame(in.get(), stream));
    CHECK(frame.view().hostPlane(0).hostPtr() == in->data[0]);
    requireHolds(*in, download(frame));
  }
  CHECK(shared >= 40);
  REQUIRE_OK(stream.synchronize());
}

TEST_CASE("an AVFrame's crop and negative pitches are followed") {
  const ffmpeg::UniqueAVFrame frame = blankAVFrame(AV_PIX_FMT_NV12, 6, 4);
  for (int plane = 0; plane < 2; ++plane) {
    for (int index = 0; index < 24 >> plane; ++index) {
      frame->data[plane][index / 6 * frame->linesize[plane] + index % 6] =
          static_cast<std::uint8_t>(100 * plane + index);
    }
  }
  frame->crop_left = frame->crop_top = 2;
  frame->crop_right = frame->crop_bottom = 1;
  const auto bytes = [&] { return download(take(ffmpeg::fromAVFrame(frame.get(), Stream::getDefault()))).bytes; };
  REQUIRE_BYTES(bytes(), {14, 15, 16, 108, 109, 110, 111});
  for (int plane = 0; plane < 2; ++plane) {
    frame->data[plane] += ((4 >> plane) - 1) * frame->linesize[plane];
    frame->linesize[plane] *= -1;
  }
  REQUIRE_BYTES(bytes(), {8, 9, 10, 102, 103, 104, 105});
}

ffmpeg::Description described(AVPixelFormat format, int width, int height) {
  return take(ffmpeg::describeFrame(*blankAVFrame(format, width, height)));
}

TEST_CASE("untagged video gets the guess that players make, and says so") {
  const ffmpeg::Description hd = described(AV_PIX_FMT_YUV420P, 1280, 720);
  CHECK(hd.facts.guessed == ffmpeg::Guessed{true, true, true, true, true});
  CHECK(hd.spec.colour == ColourTags{.transfer = TransferFunction::BT709, .primaries = ColourPrimaries::BT709});
  CHECK(described(AV_PIX_FMT_YUV420P, 720, 576).spec.colour.matrix == ColourMatrix::BT601);
  CHECK(described(AV_PIX_FMT_YUV420P, 720, 576).spec.colour.primaries == ColourPrimaries::BT601_625);
  CHECK(described(AV_PIX_FMT_YUV420P, 720, 480).spec.colour.primaries == ColourPrimaries::BT601_525);
  const ffmpeg::UniqueAVFrame full = blankAVFrame(AV_PIX_FMT_NV12, 1280, 720);
  full->color_range = AVCOL_RANGE_JPEG;
  CHECK(take(ffmpeg::describeFrame(*full)).spec.colour == described(AV_PIX_FMT_YUVJ420P, 1280, 720).spec.colour);
  full->chroma_location = AVCHROMA_LOC_CENTER;
  const ffmpeg::Description photo = take(ffmpeg::describeFrame(*full));
  CHECK(photo.spec.colour == ColourTags{ColourMatrix::BT601,
                                        ColourRange::Full,
                                        ChromaSiting::Centre,
                                        {},
                                        {},
                                        TransferFunction::SRGB,
                                        ColourPrimaries::BT709});
  CHECK_FALSE(photo.facts.guessed.range);
  CHECK(described(AV_PIX_FMT_RGBA, 8, 8).spec.colour.alpha == AlphaMode::Straight);
}

TEST_CASE("tags, fields and the HDR peak come in, and tags go out") {
  const ffmpeg::UniqueAVFrame frame = blankAVFrame(AV_PIX_FMT_P010LE, 16, 8);
  frame->colorspace = AVCOL_SPC_BT2020_NCL;
  frame->color_range = AVCOL_RANGE_JPEG;
  frame->chroma_location = AVCHROMA_LOC_TOPLEFT;
  frame->color_trc = AVCOL_TRC_SMPTE2084;
  frame->color_primaries = AVCOL_PRI_SMPTE432;
  ffmpeg::setFieldOrder(*frame, ffmpeg::FieldOrder::BottomFirst);
  AVMasteringDisplayMetadata* const display = av_mastering_display_metadata_create_side_data(frame.get());
  display->has_luminance = 1;
  display->max_luminance = {40'000'000, 10'000};
  const ColourTags tags{ColourMatrix::BT2020, ColourRange::Full,    ChromaSiting::TopLeft,     AlphaMode::Independent,
                        Scan::Interlaced,     TransferFunction::PQ, ColourPrimaries::DisplayP3};
  const ffmpeg::Description said = take(ffmpeg::describeFrame(*frame));
  CHECK(said.spec.colour == tags);
  CHECK(said.facts.guessed == ffmpeg::Guessed{});
  CHECK(said.facts.fields == ffmpeg::FieldOrder::BottomFirst);
  CHECK(said.facts.tone.peakNits == 4000);
  av_content_light_metadata_create_side_data(frame.get())->MaxCLL = 620;
  CHECK(take(ffmpeg::describeFrame(*frame)).facts.tone.peakNits == 620);
  frame->crop_bottom = 2;
  CHECK(take(ffmpeg::describeFrame(*frame)).spec.colour.scan == Scan::Progressive);
  frame->color_trc = AVCOL_TRC_LOG;
  CHECK(take(ffmpeg::describeFrame(*frame)).spec.colour.transfer == TransferFunction::Unspecified);

  const Stream stream = Stream::getDefault();
  const ffmpeg::UniqueAVFrame out = take(take(ffmpeg::OutgoingFrame::allocate(said.spec, stream)).finish(stream));
  CHECK(out->colorspace == AVCOL_SPC_BT2020_NCL);
  CHECK(out->color_range == AVCOL_RANGE_JPEG);
  CHECK(out->chroma_location == AVCHROMA_LOC_TOPLEFT);
  CHECK(out->color_trc == AVCOL_TRC_SMPTE2084);
  CHECK(out->color_primaries == AVCOL_PRI_SMPTE432);
  CHECK(take(ffmpeg::describeFrame(*out)).facts.fields == ffmpeg::FieldOrder::TopFirst);
}

TEST_CASE("a display matrix becomes the orientation that it stands for") {
  using enum Orientation;
  // FFmpeg turns clockwise, and then mirrors.
  const std::array<std::tuple<double, int, Orientation>, 9> cases{{{0, 0, Upright},
                                                                   {90, 0, Rotate90},
                                                                   {180, 0, Rotate180},
                                                                   {270, 0, Rotate270},
                                                                   {0, 1, FlipHorizontal},
                                                                   {90, 1, Transpose},
                                                                   {180, 1, FlipVertical},
                                                                   {270, 1, Transverse},
                                                                   {80, 0, Rotate90}}};
  for (const auto& [degrees, mirrors, expected] : cases) {
    const ffmpeg::UniqueAVFrame frame = blankAVFrame(AV_PIX_FMT_GRAY8, 4, 2);
    auto* const matrix =
        reinterpret_cast<std::int32_t*>(av_frame_new_side_data(frame.get(), AV_FRAME_DATA_DISPLAYMATRIX, 36)->data);
    av_display_rotation_set(matrix, degrees);
    av_display_matrix_flip(matrix, mirrors, 0);
    CHECK(take(ffmpeg::describeFrame(*frame)).facts.orientation == expected);
  }
}

TEST_CASE("the reference is held until queued work is done, and only a sole owner may write") {
  const UniqueStream stream = take(UniqueStream::create());
  const ffmpeg::UniqueAVFrame frame = blankAVFrame(AV_PIX_FMT_GRAY8, 4, 2);
  {
    const ffmpeg::IncomingFrame first = take(ffmpeg::fromAVFrame(frame.get(), stream));
    REQUIRE_OK(fillBlocking(take(first.writableView()), {1, 1, 1}, stream));
    CHECK(frame->data[0][frame->linesize[0] + 3] == 255);
    CHECK_REFUSED(take(ffmpeg::fromAVFrame(frame.get(), stream)).writableView(), "read-only");
  }
  Gate gate(stream);
  REQUIRE_OK(ffmpeg::fromAVFrame(frame.get(), stream));
  CHECK(av_frame_is_writable(frame.get()) == 0);
  CHECK(gate.isHolding());
  gate.open();
  REQUIRE_OK(stream->synchronize());
  CHECK(av_frame_is_writable(frame.get()) == 1);
}

TEST_CASE("an outgoing frame waits for its work, and its memory returns with the last reference") {
  const UniqueStream stream = take(UniqueStream::create());
  ffmpeg::OutgoingFrame outgoing = take(ffmpeg::OutgoingFrame::allocate({PixelFormat::Gray8, 5, 3}, stream));
  REQUIRE_OK(fillBlocking(outgoing, {0, 0, 0}, stream));
  delay(stream);
  REQUIRE_OK(fillAsync(outgoing, {1, 1, 1}, stream));
  ffmpeg::UniqueAVFrame frame = take(outgoing.finish(stream));
  CHECK(frame->data[0][2 * frame->linesize[0] + 4] == 255);
  CHECK_REFUSED(outgoing.finish(stream), "finished already");
  ffmpeg::UniqueAVFrame encoders(av_frame_clone(frame.get()));
  frame.reset();
  CHECK(take(MemoryPool::pinned().liveAllocations()).size() == 1);
  encoders.reset();
  CHECK(take(MemoryPool::pinned().liveAllocations()).empty());
}

TEST_CASE("AVFrames that Ferry cannot take are refused by name") {
  const Stream stream = Stream::getDefault();
  const auto imported = [&](const ffmpeg::UniqueAVFrame& frame) { return ffmpeg::fromAVFrame(frame.get(), stream); };
  CHECK_REFUSED(imported(nullptr), "null");
  CHECK_REFUSED(imported(ffmpeg::UniqueAVFrame(av_frame_alloc())), "no picture");
  CHECK_FAILS(imported(blankAVFrame(AV_PIX_FMT_YUV411P, 8, 8)), UnsupportedAction, "yuv411p");
  CHECK_FAILS(imported(blankAVFrame(AV_PIX_FMT_GRAY16BE, 8, 8)), UnsupportedAction, "gray16be");
  const ffmpeg::UniqueAVFrame frame = blankAVFrame(AV_PIX_FMT_YUV420P, 8, 8);
  CHECK_REFUSED(ffmpeg::fromAVFrame(frame.get(), Stream()), "never created");
  frame->crop_left = 1;
  CHECK_REFUSED(imported(frame), "splits chroma");
  frame->crop_right = SIZE_MAX;
  CHECK_REFUSED(imported(frame), "no pixels");
  frame->crop_left = frame->crop_right = 0;
  frame->colorspace = AVCOL_SPC_ICTCP;
  CHECK_FAILS(imported(frame), UnsupportedAction, "ictcp");
  frame->format = AV_PIX_FMT_VAAPI;
  CHECK_FAILS(imported(frame), UnsupportedAction, "vaapi", "av_hwframe_transfer_data");
  CHECK_FAILS(ffmpeg::OutgoingFrame::allocate({PixelFormat::YV12, 8, 8}, stream), UnsupportedAction, "yv12");
  CHECK_REFUSED(ffmpeg::OutgoingFrame::allocate({PixelFormat::RGB, 0, 8}, stream), "0x8");
}

}  // namespace
}  // namespace ferry::test
