#include <cmath>

#include "scene/scene.hpp"
#include "support/harness.hpp"

namespace ferry::bench {
namespace {

/// In a chain, each tile is a copy of the one before it.
enum class Tiles : bool { Independent, Chained };

void setUpReplay(Workload& workload, Tiles order) {
  constexpr std::size_t kTiles = 40;
  constexpr std::size_t kSide = 64;
  constexpr std::size_t kSets = 64;
  constexpr Layout2D kRows{kTiles * kSide * 4, kSide};
  const Stream stream = workload.stream;
  workload.peer.name = "the same calls, one by one";
  const auto tileOf = [](const Buffer2D& image, std::size_t tile) {
    return image.view<std::uint32_t>({tile * kSide, 0, kSide, kSide});
  };
  const std::span<const std::byte> input = randomBytes(kRows.widthBytes * kSide);
  std::vector<std::byte> expected(input.begin(), input.end());
  for (std::size_t at = 0; order == Tiles::Chained && at < expected.size(); ++at) {
    expected[at] = input[at - at % kRows.widthBytes + at % (kSide * 4)];
  }
  for (std::size_t set = 0; set < kSets; ++set) {
    const Buffer2D src = pitched(workload.randomBuffer(kRows.widthBytes * kSide), kRows);
    const Buffer2D dst = workload.keep(take(uniqueBuffer2D(kRows.widthBytes, kSide, "tiles"))).borrow();
    const auto copyTiles = [=] {
      for (std::size_t tile = 0; tile < kTiles; ++tile) {
        const Buffer2D from = order == Tiles::Chained && tile > 0 ? tileOf(dst, tile - 1) : tileOf(src, tile);
        FERRY_TRY(memcpyAsync(tileOf(dst, tile), from, stream));
      }
      return Status::OK();
    };
    workload.peer.calls.emplace_back([=] { require(copyTiles()); });
    workload.ferry.calls.emplace_back(
        [stream, tiles = take(Recording::record(copyTiles))] { require(tiles.replay(stream)); });
    if (set == 0) {
      workload.ferry.calls[0]();
      checkOutput(dst, expected);
    }
  }
}

/// The scene is filmed small and enlarged, which takes far less time than filming it at 4K.
std::vector<tools::Camera> filmAt4K(std::vector<UniqueFrame>& pictures, Stream stream) {
  constexpr std::size_t kSide = 540;
  const FrameSpec spec{PixelFormat::NV12, k4K.width, k4K.height};
  std::vector<tools::Camera> cameras;
  for (tools::Calibration calibration : tools::cubeRig(kSide)) {
    const std::vector<std::byte> small = tools::filmScene(calibration, kSide);
    pictures.push_back(take(uniqueFrame(spec, "camera")));
    require(resize(pictures.back(), take(ConstFrame::wrap({PixelFormat::RGB, kSide, kSide}, small)), stream));
    require(stream.synchronize());
    for (const std::size_t axis : {0U, 1U}) {
      const float zoom = static_cast<float>(axis == 0 ? spec.width : spec.height) / kSide;
      calibration.focal[axis] *= zoom;
      calibration.centre[axis] = (calibration.centre[axis] + 0.5F) * zoom - 0.5F;
    }
    cameras.push_back({spec, calibration});
  }
  return cameras;
}

void checkPanorama(const Frame& panorama, Stream stream) {
  const FrameSpec small{PixelFormat::RGB, 960, 480};
  std::vector<std::byte> actual(small.packedBytes());
  require(resize(take(Frame::wrap(small, actual)), panorama, stream));
  require(stream.synchronize());
  const std::vector<std::byte> truth = tools::truePanorama(small.width, small.height);
  std::size_t error = 0;
  for (std::size_t index = 0; index < truth.size(); ++index) {
    error +=
        static_cast<std::size_t>(std::abs(std::to_integer<int>(actual[index]) - std::to_integer<int>(truth[index])));
  }
  if (error > 2 * truth.size()) {
    throw std::runtime_error("the output is wrong");
  }
}

/// A call runs many frames from an empty ring to an empty ring, so the time includes filling and draining it.
void setUpStitch(Workload& workload, tools::Blending blending) {
  constexpr std::size_t kFrames = 40;
  using tools::Stitcher;
  const Stream stream = workload.stream;
  std::vector<UniqueFrame> pictures;
  const std::vector<tools::Camera> cameras = filmAt4K(pictures, stream);
  const FrameSpec panorama{PixelFormat::NV12, 7680, 3840, {.siting = ChromaSiting::Centre}};
  Stitcher& stitcher = workload.keep(take(Stitcher::create(cameras, panorama, {.blending = blending})));
  for (std::size_t slot = 0; slot < Stitcher::kSlots; ++slot) {
    for (std::size_t camera = 0; camera < cameras.size(); ++camera) {
      require(memcpyBlocking(stitcher.input(slot, camera), pictures[camera]));
    }
  }
  // The limit is the stitcher's own upload and download, at once on two streams.
  const Stream downloading = workload.keep(take(UniqueStream::create()));
  workload.limit.repeats = kFrames;
  workload.limit.calls.emplace_back([&stitcher, stream, downloading] {
    for (std::size_t frame = 0; frame < kFrames; ++frame) {
      require(stitcher.upload(frame % Stitcher::kSlots, stream));
      require(stitcher.download(frame % Stitcher::kSlots, downloading));
    }
    require(stream.synchronizeOnStream(downloading));
  });
  workload.ferry.repeats = kFrames;
  workload.ferry.calls.emplace_back([&stitcher] {
    std::size_t started = 0;
    require(stitcher.ring().run([&](std::size_t /*slot*/) { return started++ < kFrames; },
                                [](const FinishedFrame& /*frame*/) { return Status::OK(); }));
  });
  workload.ferry.calls[0]();
  checkPanorama(stitcher.output(0), stream);
}

}  // namespace

void addPipelineCases() {
  addCase("replay_40", [](Workload& workload) { setUpReplay(workload, Tiles::Independent); });
  addCase("replay_40_chain", [](Workload& workload) { setUpReplay(workload, Tiles::Chained); });
  // A processor would take most of an hour.
  if (take(Device{}.info()).capabilities.gpu) {
    addCase("stitch_6x4k", [](Workload& workload) { setUpStitch(workload, tools::Blending::Feather); });
    addCase("stitch_6x4k_multiband", [](Workload& workload) { setUpStitch(workload, tools::Blending::Multiband); });
  }
}

}  // namespace ferry::bench
