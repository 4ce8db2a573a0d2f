// Plants races between each kind of operation and a copy, in either order, over what it writes and what it reads.

#include <functional>

#include <ferry/launch.hpp>

#include "runtime/hazard/hazards.hpp"
#include "runtime/record/recording.kernel.h"

namespace ferry::test {
namespace {

constexpr std::size_t kRaceSide = 64;
constexpr FieldShape kRaceField{kRaceSide, kRaceSide, 1};

/// One memory in the forms that operations take. All start at its first byte.
struct Forms {
  explicit Forms(std::string_view name)
      : bytes(upload(Bytes(kRaceSide * kRaceSide * sizeof(FlowVector)), name)),
        rows(pitched(bytes.borrow(), {kRaceSide * sizeof(FlowVector), kRaceSide})),
        gray(take(Frame::wrap({PixelFormat::Gray8, kRaceSide, kRaceSide}, bytes))),
        rgba(take(Frame::wrap({PixelFormat::RGBA, kRaceSide, kRaceSide}, bytes))),
        field(take(Field<FlowVector>::wrap(kRaceField, rows))) {}

  UniqueBuffer<std::uint8_t> bytes;
  Buffer2D rows;
  Frame gray;
  Frame rgba;
  Field<FlowVector> field;
};

/// Writes `dst` and reads `src`, unless it has no source.
struct Racer {
  std::string_view name;
  std::function<Status(const Forms& dst, const Forms& src, Stream stream)> run;
  bool hasSource = true;
};

FlowSession smallSession(bool hints = false) {
  return take(FlowSession::create({.width = kRaceSide,
                                   .height = kRaceSide,
                                   .quality = FlowQuality::Fast,
                                   .engine = FlowEngine::Portable,
                                   .hints = hints}));
}

std::vector<Racer> racers(const Forms& constant, const Forms& planned) {
  using F = const Forms&;
  const TensorSpec tensor{.width = 8, .height = 8};
  return {
      {"memcpyAsync", [](F dst, F src, Stream stream) { return memcpyAsync(dst.bytes, src.bytes, stream); }},
      {"memcpyAsync", [](F dst, F src, Stream stream) { return memcpyAsync(dst.gray, src.gray, stream); }},
      {"memcpy2DAsync",
       [](F dst, F src, Stream stream) { return memcpy2DAsync(dst.bytes, src.bytes, 0, 0, 0, 0, 4, 4, 9, 7, stream); }},
      {"memsetAsync", [](F dst, F, Stream stream) { return memsetAsync(dst.rows, 0, stream); }, false},
      {"fillAsync", [](F dst, F, Stream stream) { return fillAsync(dst.rgba, Rgba{}, stream); }, false},
      {"convert", [](F dst, F src, Stream stream) { return convert(dst.rgba, src.gray, stream); }},
      {"convert", [](F dst, F src, Stream stream) { return convert(dst.field, src.field, stream); }},
      {"resize", [](F dst, F src, Stream stream) { return resize(dst.gray.crop({0, 0, 9, 9}), src.rgba, stream); }},
      {"toTensor", [=](F dst, F src, Stream stream) { return toTensor(dst.bytes, {src.rgba}, tensor, stream); }},
      {"boxesToTensor",
       [=, &constant](F dst, F src, Stream stream) {
         return boxesToTensor(dst.bytes, src.rgba, {constant.bytes.borrow().as<const float>(), 1}, tensor, stream);
       }},
      {"boxesToTensor",
       [=, &constant](F dst, F src, Stream stream) {
         return boxesToTensor(dst.bytes, constant.rgba, {src.bytes.borrow().as<const float>(), 1}, tensor, stream);
       }},
      {"fromTensor", [=](F dst, F src, Stream stream) { return fromTensor(dst.gray, src.bytes, tensor, stream); }},
      {"orient", [](F dst, F src, Stream stream) { return orient(dst.gray, src.gray, Orientation::Rotate90, stream); }},
      {"warpAffine", [](F dst, F src, Stream stream) { return warpAffine(dst.gray, src.rgba, {}, stream); }},
      {"toTensor",
       [=](F dst, F src, Stream stream) { return toTensor(dst.bytes, {{src.rgba, AffineMatrix{}}}, tensor, stream); }},
      {"remap", [&](F dst, F src, Stream stream) { return remap(dst.gray, constant.gray, {src.rows}, stream); }},
      {"blend", [](F dst, F src, Stream stream) { return blend(dst.gray, {{src.rgba}}, stream); }},
      {"blend", [&](F dst, F src,
                    Stream stream) { return blend(dst.gray, {{.frame = constant.rgba, .mask = src.gray}}, stream); }},
      {"boxBlur", [](F dst, F src, Stream stream) { return boxBlur(dst.gray, src.gray, 1, stream); }},
      {"boxBlur",
       [&](F dst, F src, Stream stream) { return boxBlur(dst.gray, constant.gray, 1, stream, {.mask = src.gray}); }},
      {"statistics",
       [](F dst, F src, Stream stream) {
         return statistics(dst.bytes.borrow().as<ChannelStatistics>().createSubBuffer(0, 1), src.gray, stream);
       }},
      {"histogram",
       [&](F dst, F src, Stream stream) {
         return histogram(dst.bytes.borrow().as<std::uint32_t>(), constant.gray, stream, {.mask = src.gray});
       }},
      {"blendInto", [](F dst, F src, Stream stream) { return blendInto(dst.gray, src.gray, {}, stream); }},
      {"drawRectangles", [](F dst, F, Stream stream) { return drawRectangles(dst.gray, {{}}, stream); }, false},
      {"drawBoxes",
       [](F dst, F src, Stream stream) {
         return drawBoxes(dst.gray, {src.bytes.borrow().as<const float>(), 1}, {}, stream);
       }},
      {"flip",
       [](F dst, F src, Stream stream) { return flip<int>(dst.rows, src.rows, Direction::Horizontal).run(stream); }},
      {"flip",
       [&](F dst, F src, Stream stream) {
         return take(flip<int>(planned.rows, constant.rows, Direction::Vertical).plan())
             .run(dst.rows, {src.rows}, stream);
       }},
      {"warp", [&](F dst, F src, Stream stream) { return warp(dst.gray, src.gray, constant.field, stream); }},
      {"warp", [&](F dst, F src, Stream stream) { return warp(dst.gray, constant.gray, src.field, stream); }},
      {"FlowSession::estimate",
       [&](F dst, F src, Stream stream) {
         return smallSession().estimate(dst.field, constant.gray, src.gray, stream);
       }},
      {"FlowSession::estimate",
       [&](F dst, F src, Stream stream) {
         return smallSession(true).estimate(dst.field, constant.gray, constant.gray, stream, {.hints = src.field});
       }},
      {"launch scaleAndAdd",
       [](F dst, F src, Stream stream) {
         return launch<kernels::scaleAndAdd>(4, stream, dst.bytes->as<int>(), kernels::int2{0, 0},
                                             src.bytes->as<int>());
       }},
      {"Recording::replay",
       [](F dst, F src, Stream stream) {
         return take(Recording::record([&] { return memcpyAsync(dst.bytes, src.bytes, stream); })).replay(stream);
       }},
  };
}

TEST_CASE_FIXTURE(TwoStreams, "operations race when either writes, however long ago the first finished") {
  const Forms contested("contested");
  const Forms ofEarly("the early stream's");
  const Forms ofLate("the late stream's");
  const Forms constant("constant");
  const Forms planned("planned");
  const std::vector<Racer> all = racers(constant, planned);
  const auto run = [&](const Racer& racer, bool writes, const Forms& own, Stream stream) {
    return writes ? racer.run(contested, own, stream) : racer.run(own, contested, stream);
  };
  for (const Racer& racer : all) {
    for (const bool racerIsFirst : {true, false}) {
      const Racer& first = racerIsFirst ? racer : all.front();
      const Racer& second = racerIsFirst ? all.front() : racer;
      for (const auto& [firstWrites, secondWrites] :
           {std::pair(true, true), std::pair(true, false), std::pair(false, true), std::pair(false, false)}) {
        if ((!firstWrites && !first.hasSource) || (!secondWrites && !second.hasSource)) {
          continue;
        }
        INFO(first.name, " (", firstWrites, "), then ", second.name, " (", secondWrites, ")");
        REQUIRE_OK(run(first, firstWrites, ofEarly, early));
        finishByLuck(early);
        if (firstWrites || secondWrites) {
          CHECK_HAZARD(run(second, secondWrites, ofLate, late), first.name, second.name, "'contested'", "'early'",
                       "'late'", secondWrites ? "writes" : "reads", firstWrites ? "writing" : "reading");
          REQUIRE_OK(late->synchronizeOnStream(early));
        }
        REQUIRE_OK(run(second, secondWrites, ofLate, late));
        REQUIRE_OK(early->synchronize());
        REQUIRE_OK(late->synchronize());
      }
    }
  }
}

TEST_CASE_FIXTURE(TwoStreams, "tuning reads a kernel's outputs, and waits for its stream") {
  const auto values = upload(std::vector<int>(4), "values");
  const auto others = upload(std::vector<int>(4), "others");
  const auto tuneOn = [&](Stream stream) {
    return tune<kernels::scaleAndAdd>(4, stream, values, kernels::int2{1, 1}, others);
  };
  REQUIRE_OK(memsetToZeroAsync(values, early));
  CHECK_HAZARD(tuneOn(late), "tune scaleAndAdd", "reads 'values'");
  REQUIRE_OK(tuneOn(early));
  REQUIRE_OK(memsetToZeroAsync(values, late));
}

}  // namespace
}  // namespace ferry::test
