#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <ferry/field.hpp>

// Optical flow and stereo disparity.
namespace ferry::inline FERRY_ABI {

enum class FlowEngine : std::uint8_t {
  /// The hardware for Fast on a grid of 4, if it is there and takes the spec. Otherwise the portable engine, which is
  /// then both the faster and the more accurate.
  Auto,
  /// NVIDIA's optical flow accelerator, on CUDA. It leaves the GPU's cores free.
  Hardware,
  /// Ferry's kernels. The same bits on every backend.
  Portable,
};

enum class FlowQuality : std::uint8_t { Fast, Default, Best };

/// Stereo takes a rectified left and right picture, in that order, and gives disparities.
enum class FlowMode : std::uint8_t { Flow, Stereo };

struct FlowSpec {
  /// Gray8, NV12 or RGBA. Only brightness is looked at.
  PixelFormat format = PixelFormat::Gray8;
  std::size_t width = 0;
  std::size_t height = 0;
  /// One cell of output for each square of this side: 1, 2 or 4.
  std::size_t grid = 1;
  FlowQuality quality = FlowQuality::Default;
  FlowMode mode = FlowMode::Flow;
  FlowEngine engine = FlowEngine::Auto;
  /// Whether `estimate` may be given each of FlowExtras.
  bool cost = false;
  bool hints = false;
  /// For video: each pair also tries the motion of the pair before it.
  bool temporalHints = false;
  /// In pixels; none is the whole picture. Cells that no region touches get no motion, and the highest cost.
  std::vector<Rect> regions{};
  /// For stereo, in pixels.
  std::size_t maxDisparity = 128;
  /// Of the session's own input frames: Pitched or Surfaces.
  FrameStorage inputStorage = FrameStorage::Pitched;
  Device device{};

  FieldShape fieldShape() const { return {width, height, grid}; }
};

struct FlowCapabilities {
  std::vector<std::size_t> grids{};
  std::size_t minWidth = 0;
  std::size_t minHeight = 0;
  std::size_t maxWidth = 0;
  std::size_t maxHeight = 0;
  bool hintsInFlow = false;
  bool hintsInStereo = false;
  std::size_t maxRegions = 0;
  /// What `FlowSpec::maxDisparity` may be.
  std::vector<std::size_t> maxDisparities{};
  /// Whether a region's x and width must be multiples of 32 x grid, its y of 8 x max(grid, 2) and its height of
  /// 8 x grid, with a height of at least 16.
  bool alignedRegions = false;
};

/// UnsupportedAction, with the reason, if the device lacks that engine. Auto can do what Portable can.
FERRY_API PotentialValue<FlowCapabilities> flowCapabilities(FlowEngine engine, Device device = {});

struct FlowExtras {
  /// Written, on the session's grid.
  std::optional<FieldDestination> cost{};
  /// Motion that is worth trying, on any grid.
  std::optional<FieldSource> hints{};
};

namespace detail {
class FlowState;
}

/// Finds the motion between the last two frames that were pushed. It has all its memory from the start, and no call
/// waits on the host. Calls take effect in the order they are made, whatever streams of its device they name. It may be
/// dropped while its work is queued.
class FERRY_API FlowSession {
 public:
  static PotentialValue<FlowSession> create(const FlowSpec& spec, std::string_view name = "flow");

  FlowSession();
  FlowSession(FlowSession&& other) noexcept;
  FlowSession& operator=(FlowSession&& other) noexcept;
  ~FlowSession();

  /// With the engine that was chosen in place of Auto.
  const FlowSpec& spec() const;

  /// Makes the frame the second of the pair, and the one before it the first. It may lie anywhere, and is read in
  /// stream order.
  Status push(const ConstFrame& frame, Stream stream);
  /// The session's own frame for the next push. Write it on this stream and push it, and nothing is copied. It
  /// is yours until that push.
  PotentialValue<Frame> nextInput(Stream stream);
  /// Forgets the frames and their motion, as after a cut.
  void restart();

  /// The destination has the spec's `fieldShape`, and holds vectors for flow or disparities for stereo.
  Status estimate(FieldDestination dst, Stream stream, const FlowExtras& extras = {});
  /// Restarts, pushes both frames and estimates.
  Status estimate(FieldDestination dst, const ConstFrame& first, const ConstFrame& second, Stream stream,
                  const FlowExtras& extras = {});

 private:
  std::unique_ptr<detail::FlowState> state_;
};

}  // namespace ferry::inline FERRY_ABI
