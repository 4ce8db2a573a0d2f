// Conversion over all formats, and over the widths that pictures really have.

#include <fmt/core.h>

#include <algorithm>

#include "peers.hpp"
#include "picture/pictures.hpp"

namespace ferry::bench {
namespace {

using enum PixelFormat;

enum class Rows : bool { Packed, Aligned };

using AddPeer = void (*)(Workload& workload, const Frame& dst, const Frame& src);

/// Memory that a whole sweep shares: half of what is rotated through for sources, and half for destinations.
class SweepMemory {
 public:
  /// What `setUp` converts from now on. The picture is `size`, and its rows lie as the destination's will.
  void fillSources(PixelFormat format, Size size, Rows rows) {
    rows_ = rows;
    const test::Picture picture = randomPicture({format, size.width, size.height, kTags});
    sources_ = framesIn(sourceBytes_, picture.spec);
    require(memcpyBlocking(sources_.front(), take(ConstFrame::wrap(picture.spec, picture.bytes))));
    for (const Frame& frame : std::span(sources_).subspan(1)) {
      require(memcpyBlocking(frame, sources_.front()));
    }
    top_ = test::Picture({format, size.width, kCheckedHeight, kTags});
    require(memcpyBlocking(take(Frame::wrap(top_.spec, top_.bytes)), topOf(sources_.front())));
  }

  /// Without a peer it is set up against the limit. Gives the case's label.
  std::string setUp(Workload& workload, PixelFormat to, AddPeer addPeer = nullptr,
                    const ConvertOptions& options = test::kNoOptions) const {
    const FrameSpec& from = sources_.front().spec();
    const std::vector<Frame> results = framesIn(resultBytes_, {to, from.width, from.height, kTags});
    for (std::size_t set = 0; set < std::max(sources_.size(), results.size()); ++set) {
      const Frame& dst = results[set % results.size()];
      const Frame& src = sources_[set % sources_.size()];
      workload.ferry.calls.emplace_back(
          [=, on = workload.stream.borrow()] { require(convert(dst, src, on, options)); });
      if (addPeer != nullptr) {
        addPeer(workload, dst, src);
      }
    }
    if (addPeer != nullptr && workload.peer.calls.empty()) {
      return {};
    }
    require(memsetBlocking(topOf(results.front()).pitchedPlane(0), 0xEE));
    workload.ferry.calls.front()();
    checkConverted(topOf(results.front()), top_, options, kCheckedRowStep);
    if (addPeer == nullptr) {
      addLimit(workload, from.packedBytes() + results.front().spec().packedBytes());
    }
    // A processor's peer works during its call.
    workload.timed = take(Device{}.info()).capabilities.gpu ? Timed::DeviceOnly : Timed::UntilDone;
    return fmt::format("{}_to_{}_{}x{}", describe(from.format).name, describe(to).name, from.width, from.height);
  }

 private:
  /// NPP and libyuv have most conversions only for it.
  static constexpr ColourTags kTags{ColourMatrix::BT601};
  /// No checked row of luma or chroma is within a filter's reach of that crop's bottom.
  static constexpr std::size_t kCheckedHeight = 20;
  static constexpr std::size_t kCheckedRowStep = 7;
  static constexpr std::size_t kAlignmentBytes = 512;

  static std::size_t aligned(std::size_t bytes) {
    return (bytes + kAlignmentBytes - 1) / kAlignmentBytes * kAlignmentBytes;
  }
  static Frame topOf(const Frame& frame) { return frame.crop({0, 0, frame.width(), kCheckedHeight}); }

  /// As many as fit.
  std::vector<Frame> framesIn(const UniqueBuffer<std::byte>& memory, const FrameSpec& spec) const {
    std::vector<PlanePlace> places;
    std::size_t bytes = 0;
    for (std::size_t plane = 0; plane < describe(spec.format).planeCount(); ++plane) {
      const Layout2D layout = spec.planeLayout(plane);
      places.push_back({bytes, rows_ == Rows::Packed ? layout.widthBytes : aligned(layout.widthBytes)});
      bytes += places.back().pitchBytes * layout.height;
    }
    std::vector<Frame> frames;
    for (std::size_t start = 0; start + bytes <= memory->numElements(); start += aligned(bytes)) {
      frames.push_back(take(Frame::wrap(spec, memory->createSubBuffer(start), places)));
    }
    return frames;
  }

  void addLimit(Workload& workload, std::size_t movedBytes) const {
    const std::size_t bytes = aligned(movedBytes / 2);
    for (std::size_t start = 0; start + bytes <= sourceBytes_->numElements(); start += bytes) {
      workload.limit.calls.emplace_back([dst = resultBytes_->createSubBuffer(start, bytes),
                                         src = sourceBytes_->createSubBuffer(start, bytes),
                                         on = workload.stream.borrow()] { require(memcpyAsync(dst, src, on)); });
    }
  }

  static UniqueBuffer<std::byte> zeroedHalf() {
    UniqueBuffer<std::byte> memory = take(uniqueBuffer<std::byte>(kRotatedBytes / 2, "sweep"));
    require(memsetToZeroBlocking(memory));
    return memory;
  }

  UniqueBuffer<std::byte> sourceBytes_ = zeroedHalf();
  UniqueBuffer<std::byte> resultBytes_ = zeroedHalf();
  Rows rows_ = Rows::Aligned;
  std::vector<Frame> sources_;
  /// The first rows of every source.
  test::Picture top_{{Gray8, 1, 1}};
};

void addPairSweep(const std::string& name, const std::vector<PixelFormat>& formats, Size size, AddPeer addPeer,
                  const ConvertOptions& options = test::kNoOptions) {
  addSweep(name, addPeer != nullptr ? Against::Peer : Against::Limit, [=](const Measure& measure) {
    SweepMemory memory;
    for (const PixelFormat from : formats) {
      memory.fillSources(from, size, Rows::Aligned);
      for (const PixelFormat to : formats) {
        if (to != from && !test::isBayer(to)) {
          Workload workload;
          measure(memory.setUp(workload, to, addPeer, options), workload);
        }
      }
    }
  });
}

void addWidthSweep(const std::string& name, Against against, const std::vector<Size>& sizes) {
  static constexpr std::array kPairs = std::to_array<std::pair<PixelFormat, PixelFormat>>({{NV12, RGB},
                                                                                           {NV12, RGBA},
                                                                                           {RGB, I420},
                                                                                           {RGBA, NV12},
                                                                                           {YUY2, RGB},
                                                                                           {YUY2, NV12},
                                                                                           {RGB, BGRA},
                                                                                           {BayerRGGB, RGBA},
                                                                                           {P010, NV12}});
  addSweep(name, against, [=](const Measure& measure) {
    SweepMemory memory;
    for (const Size size : sizes) {
      for (const auto& [from, to] : kPairs) {
        memory.fillSources(from, size, Rows::Packed);
        Workload workload;
        measure(memory.setUp(workload, to, against == Against::Peer ? addPeerConversion : nullptr), workload);
      }
    }
  });
}

}  // namespace

void addConversionSweeps() {
  std::vector<PixelFormat> all;
  std::ranges::transform(pixelFormats(), std::back_inserter(all), &PixelFormatInfo::format);
  const std::vector common{NV12, I420, P010, YUY2, V210, I444, RGB, RGBA, RGBA64, BayerRGGB, BayerRGGB12};
  if (take(Device{}.info()).capabilities.gpu) {
    addPairSweep("every_pair_4k", all, k4K, nullptr);
    addPairSweep("common_pairs_with_options_4k", common, k4K, nullptr, {});
  } else {
    addPairSweep("every_pair_against_swscale", all, {1280, 720}, addSwscaleConversion);
  }
  addWidthSweep("packed_rows", Against::Limit,
                {k4K, {3841, 2161}, {4030, 3022}, {4100, 3000}, {5471, 3647}, {7679, 4319}});
  addWidthSweep("packed_rows_against_peer", Against::Peer,
                {{854, 480}, {1280, 720}, {1366, 768}, {1918, 1078}, {1920, 1080}, {2562, 1442}, {4030, 3022}});
}

}  // namespace ferry::bench
