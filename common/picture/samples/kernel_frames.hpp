#pragma once

#include <ferry/frame_kernel.hpp>

#include "picture/samples/layout.kernel.h"

// The host's side of the reader and the writer: a frame as the data that they take.
namespace ferry::inline FERRY_ABI::detail {

/// All but the colours and where the rows lie. The spec is checked.
kernels::FrameShape shapeOf(const FrameSpec& spec);

/// Gives a shape of the frame's format the frame's size and rows.
KernelFrame placed(const kernels::FrameShape& shape, const FrameRef& frame);

/// A frame whose levels are read or written as they are.
KernelFrame withoutColours(const FrameRef& frame);

/// Whether a kernel clamps what a map gives to 0 to 1, where the destination does not keep the source's floats.
enum class MapResults : bool { Unclamped, Saturated };

/// A ColourMap's last row, from the format's alpha to its share. Without alpha it gives 1.
kernels::float4 alphaWeightsOf(const PixelFormatInfo& info, double gain = 1);

/// From the source's values to the destination's shares.
kernels::ColourMap colourMapOf(const FrameSpec& src, const FrameSpec& dst, MapResults results);

/// The shape of the source, with that map saturated.
kernels::FrameShape shapeForReading(const FrameSpec& src, const FrameSpec& dst);

/// The bits of every plane's address and pitch, combined by "or".
std::size_t addressBitsOf(const KernelFrame& frame);

/// See `offsetOfRun`.
bool pitchesFitRuns(const KernelFrame& frame);

/// Whether the runs of blocks that wide all start at multiples of their alignment.
bool hasAlignedRuns(const KernelFrame& frame, int layoutIndex, int width);

/// In narrower frames the few bytes that a run may pass could lie beyond the next row.
inline constexpr int kLeastWidthForRuns = 32;

/// The format's class in layouts.inst, or AnyLayout if it has none.
int layoutOf(PixelFormat format);

}  // namespace ferry::inline FERRY_ABI::detail
