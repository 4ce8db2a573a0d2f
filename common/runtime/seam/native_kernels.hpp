#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <ferry/operand.hpp>

// The optional groups in which a backend brings kernels of its own in place of the portable ones. They give the same
// bits. Unlike the rest of the seam they queue their work through an Encoder, so it is recorded and tuned like any.
namespace ferry::inline FERRY_ABI::detail {

class Encoder;
struct ConversionLaunch;
struct ResamplingLaunch;
struct WarpLaunch;
struct LayersLaunch;
struct RectanglesLaunch;
struct Schedule;
struct RasterMemory;
enum class Binding : bool;

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI::backend {

// Conversion

/// Whether it has done the conversion: usually not.
PotentialValue<bool> convertNatively(detail::Encoder& encoder, const detail::ConversionLaunch& launch);

// Resampling, warps and overlays. A backend without its own links the gpu folders of picture/.

Status enqueueResampling(detail::Encoder& encoder, detail::ResamplingLaunch& launch);
Status enqueueWarp(detail::Encoder& encoder, detail::WarpLaunch& launch);
Status enqueueLayers(detail::Encoder& encoder, const detail::LayersLaunch& launch);
Status enqueueRectangles(detail::Encoder& encoder, const detail::RectanglesLaunch& launch);

// Raster: what runs the steps of a Schedule, apart from plain copies. A backend without its own links
// transfer/raster/gpu.

struct RasterExecutable;
using RasterExecutablePtr = std::shared_ptr<const RasterExecutable>;

/// See ScheduleOptions.
bool rasterPads();
RasterExecutablePtr prepareRaster(const detail::Schedule& schedule, std::span<const Source> sources,
                                  detail::Binding binding);
std::size_t launchesOf(const RasterExecutable& executable);
/// What `enqueueRaster` needs in device memory. It may be empty.
std::span<const std::byte> tableOf(const RasterExecutable& executable);
Status enqueueRaster(detail::Encoder& encoder, const RasterExecutablePtr& executable, const detail::Area& table,
                     const detail::RasterMemory& memory);

}  // namespace ferry::inline FERRY_ABI::backend
