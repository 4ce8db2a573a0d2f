#pragma once

#include <array>
#include <optional>

#include <ferry/resize.hpp>

#include "picture/resize/pictures.kernel.h"
#include "runtime/launch/buffer_list.hpp"

// How a kind of source is read for an output: its colour map, the components that each pass needs, and its filters.
namespace ferry::inline FERRY_ABI::detail {

/// A tensor's element times the gain, plus the bias, is a value from 0 to 255.
struct Denormalisation {
  std::array<double, 4> gain, bias;

  bool operator==(const Denormalisation&) const = default;
};

struct SourceKind {
  /// It has no size. For a tensor, it is the format of bytes that has its channels.
  FrameSpec spec;
  ResizeFilter filter;
  /// Red, green, blue and alpha.
  std::array<float, 4> padding;
  ToneOptions tone;
  std::optional<Denormalisation> tensor{};

  bool operator==(const SourceKind&) const = default;
};

SourceKind kindOf(const FrameSpec& spec, const ResizeOptions& options);

/// Where resampled pictures go.
struct ResampledOutput {
  /// The first picture, on the stream's device.
  KernelFrame frame;
  /// The size of a picture, and the format and tags that say what its components mean.
  FrameSpec spec;
  kernels::Output placing{};
  /// Whether gray is made from RGB with each picture's own matrix, and not the spec's.
  bool ownMatrix = false;
  /// See `turnedOutput`.
  bool turned = false;
};

/// Across and down, as Axis counts them.
kernels::int2 sitesOf(const FrameSpec& spec);

/// For a frame that a kernel can write where it lies.
ResampledOutput outputInto(const FrameRef& frame);

/// For each of an input's components, which of the frame's it is.
using ComponentOrder = std::array<std::size_t, kFramePointers>;

struct InputPlan {
  kernels::Input input;
  ComponentOrder order;
};

/// Either way gives the same colours up to rounding. Always mapping first lets unlike formats share a fast build.
enum class MapsFirst : bool { WhereNeeded, Always };

/// `shape` is the source's, without colours.
InputPlan planInput(const SourceKind& kind, const kernels::FrameShape& shape, const ResampledOutput& output,
                    MapsFirst mapsFirst);

/// Gives a picture the rows of its frame, in that order of components, and adds their memory to the list.
void describeRows(kernels::Picture& picture, const KernelFrame& frame, const ComponentOrder& order,
                  BufferListBuilder& buffers);

/// Whether every output sample is a blend of two by two samples of one grid.
bool canBlend(const kernels::Input& input, const kernels::Axes& axes, const ResampledOutput& output);

}  // namespace ferry::inline FERRY_ABI::detail
