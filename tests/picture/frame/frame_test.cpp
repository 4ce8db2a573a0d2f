#include "support/frames.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

TEST_CASE("formats parse from and print as FFmpeg's names") {
  for (const PixelFormatInfo& info : pixelFormats()) {
    CHECK(&describe(info.format) == &info);
    CHECK(take(parsePixelFormat(info.name)) == info.format);
    const FrameSpec spec{info.format, 7, 5};
    CHECK(spec.packedBytes() == Picture(spec).bytes.size());
  }
  CHECK(describe(YUY2).name == "yuyv422");
  CHECK(take(parsePixelFormat("yuv420p10")) == I420P10);
  CHECK(take(parsePixelFormat("I420")) == I420);
  CHECK_REFUSED(parsePixelFormat("p010be {}"), "'p010be {}'", "nv12, nv21");
}

TEST_CASE("only the yuvj names give a range") {
  for (const auto& [name, format] :
       {std::pair("yuvj420p", I420), std::pair("YUVJ422P", I422), std::pair("yuvj444p", I444)}) {
    const FormatName parsed = take(parseFormatName(name));
    CHECK(parsed.format == format);
    CHECK(parsed.range == ColourRange::Full);
    CHECK(take(parsePixelFormat(name)) == format);
  }
  CHECK_FALSE(take(parseFormatName("yuv420p")).range.has_value());
}

TEST_CASE("planes may come as a list, and a container of pixels is still one plane") {
  Bytes luma{1, 2, 3, 4};
  const UniqueBuffer<std::uint8_t> chroma = upload(Bytes{5, 6});
  const FrameSpec spec{NV12, 2, 2};
  ConstFrame::PlaneList planes{luma};
  CHECK_REFUSED(ConstFrame::wrapPlanes(spec, planes), "2 planes, and 1");
  planes.emplace_back(chroma);
  REQUIRE_BYTES(download(take(ConstFrame::wrapPlanes(spec, planes))).bytes, Bytes{1, 2, 3, 4, 5, 6});
  REQUIRE_BYTES(download(take(Frame::wrapPlanes(spec, {luma, chroma}))).bytes, Bytes{1, 2, 3, 4, 5, 6});

  std::vector<std::array<std::uint8_t, 4>> pixels{{7, 8, 9, 10}};
  REQUIRE_BYTES(download(take(Frame::wrapPlanes({RGBA, 1, 1}, pixels))).bytes, Bytes{7, 8, 9, 10});
}

TEST_CASE("frames copy between any two storages, plane by plane") {
  Random random(90);
  for (const PixelFormatInfo& info : pixelFormats()) {
    for (int round = 0; round < 6; ++round) {
      const Picture picture = randomPicture({info.format, random.between(1, 30), random.between(1, 9)}, random);
      const PlacedFrame first(picture.spec, kStorages, random);
      PlacedFrame second(picture.spec, kStorages, random);
      REQUIRE_OK(memcpyBlocking(first.frame(), take(ConstFrame::wrap(picture.spec, picture.bytes))));
      REQUIRE_OK(memcpyAsync(second.frame(), first.frame(), Stream::getDefault()));
      REQUIRE_BYTES(download(second.frame()).bytes, picture.bytes);
      second.requireGuardsIntact();
    }
  }
}

TEST_CASE("NV12 chroma starts after the full luma height in every storage") {
  Random random(91);
  const Picture picture = randomPicture({NV12, 6, 5}, random);
  const Bytes chroma(picture.bytes.begin() + 30, picture.bytes.end());
  const UniqueFrame pitchedFrame = upload(picture, FrameStorage::Pitched);
  const UniqueFrame surfaces = upload(picture, FrameStorage::Surfaces);
  const UniqueFrame pinned = upload(picture, FrameStorage::Pinned);
  REQUIRE_BYTES(download(pitchedFrame->pitchedPlane(1), 18), chroma);
  REQUIRE_BYTES(download(surfaces->surfacePlane(1), 18), chroma);
  REQUIRE_BYTES(Bytes(pinned->hostPlane(0).hostPtr(), pinned->hostPlane(0).hostPtr() + 48), picture.bytes);
  CHECK(surfaces->surfacePlane(0).format() == TexelFormat::R8);
  CHECK(surfaces->surfacePlane(1).format() == TexelFormat::RG8);
  CHECK_REFUSED(memsetToZeroBlocking(surfaces->pitchedPlane(0)), "needs surfacePlane");
  CHECK_REFUSED(memsetToZeroBlocking(pinned->hostPlane(2)), "nv12 has no plane 2");
}

TEST_CASE("a decoder's padded output is wrapped where it lies") {
  Random random(92);
  const Bytes decoded = random.bytes(16 * 8 + 16 * 4);
  const UniqueBuffer<std::uint8_t> memory = upload(decoded);
  const Picture picture = download(take(Frame::wrap({NV12, 10, 6}, memory, {{0, 16}, {16 * 8, 16}})));
  CHECK(picture.level(0, 9, 5) == decoded[5 * 16 + 9]);
  CHECK(picture.level(2, 4, 2) == decoded[16 * 8 + 2 * 16 + 9]);
}

TEST_CASE("a crop is a view of the same pixels") {
  Random random(93);
  for (const PixelFormatInfo& info : pixelFormats()) {
    INFO(info.name);
    const Picture whole = randomPicture({info.format, 57, 11}, random);
    const Rect rect = isYuv(info.format) ? Rect{48, 2, 9, 9} : Rect{random.between(2, 3), random.between(2, 3), 7, 7};
    const Picture part = download(upload(whole)->crop(rect));
    for (std::size_t y = 1; y < 6; ++y) {
      for (std::size_t x = 1; x < 6; ++x) {
        REQUIRE(part.colourAt(x, y) == whole.colourAt(rect.x + x, rect.y + y));
      }
    }
  }
}

TEST_CASE("a frame of any format and storage is filled with a colour") {
  Random random(94);
  for (const PixelFormat format : outputFormats()) {
    INFO(describe(format).name);
    const ColourTags tags{ColourMatrix::BT2020, static_cast<ColourRange>(random.between(0, 1))};
    PlacedFrame placed({format, 9, 3, tags}, kStorages, random);
    REQUIRE_OK(fillAsync(placed.frame(), {0.75F, 0.125F, 1, 0.25F}, Stream::getDefault()));
    requireColours(download(placed.frame()), std::vector(27, Pixel{0.75, 0.125, 1, 0.25}), 0.5, tags.matrix);
    placed.requireGuardsIntact();
  }
}

TEST_CASE("a bad frame is refused with its cause") {
  UniqueFrame frame = take(uniqueFrame({NV12, 8, 4}, "camera"));
  Surface surface = take(Surface::allocate(8, 4, TexelFormat::RGBA8, "screen"));
  Bytes bytes(47);
  CHECK_REFUSED(uniqueFrame({RGB, 8, 4}, "rgb", FrameStorage::Surfaces), "'rgb'", "rgb24 has three channels");
  CHECK_REFUSED(Frame::wrap({BGR, 8, 4}, surface), "bgr24 has three channels");
  CHECK_REFUSED(uniqueFrame({RGBA, SIZE_MAX, 2}, "vast"), "limit");
  CHECK_REFUSED(uniqueFrame({static_cast<PixelFormat>(99), 2, 2}, "odd"), "99 is no pixel format");
  CHECK_REFUSED(Frame::wrap(frame->spec(), bytes), "8x4 nv12", "47", "48");
  CHECK_REFUSED(Frame::wrap(frame->spec(), bytes, {{0, 8}, {32, 7}}), "plane 1", "pitch of 7");
  CHECK_REFUSED(Frame::wrap(frame->spec(), bytes, {{0, 8}, {99, 8}}), "plane 1", "99");
  CHECK_REFUSED(Frame::wrap(frame->spec(), static_cast<std::uint8_t*>(nullptr)), "null");
  CHECK_REFUSED(Frame::wrapPlanes(frame->spec(), bytes), "2 planes, and 1");
  CHECK_REFUSED(Frame::wrapPlanes(frame->spec(), bytes, surface), "plane 1", "RG8", "'screen'", "RGBA8");
  CHECK_REFUSED(Frame::wrap({RGBA, 9, 4}, surface), "plane 0", "does not fit");
  CHECK_REFUSED(fillBlocking(frame->crop({1, 0, 2, 2}), {}), "splits chroma", "'camera'");
  CHECK_REFUSED(fillBlocking(frame->crop({0, 0, 3, 2}), {}), "splits chroma");
  CHECK_REFUSED(fillBlocking(take(uniqueFrame({V210, 96, 2}, "card"))->crop({6, 0, 48, 2}), {}), "48-pixel blocks");
  CHECK_REFUSED(fillBlocking(frame->crop({2, 0, 8, 2}), {}), "does not fit");
  CHECK_REFUSED(fillBlocking(frame, {255, 0, 0}), "from 0 to 1");
  CHECK_REFUSED(memcpyBlocking(take(Frame::wrap({RGBA, 8, 4}, surface)), frame), "8x4 rgba", "8x4 nv12");
  CHECK_REFUSED(frame->crop({0, 0, 8, 4}).release(), "view");

  const Frame stale = frame;
  frame.reset();
  CHECK_FALSE(stale.wasAllocated());
  CHECK_REFUSED(fillBlocking(stale, {}), "'camera' was already released");
  REQUIRE_OK(fillBlocking(take(uniqueFrame({I420, 0, 5}, "empty", FrameStorage::Surfaces)), {}));
}

}  // namespace
}  // namespace ferry::test
