#pragma once

// All of Ferry but the parts that need a particular compiler or a vendor's headers:
// <ferry/kernel.hpp> and <ferry/launch.hpp> for kernels, and <ferry/native.hpp> for native handles. <ferry/ffmpeg.hpp>,
// <ferry/opengl.hpp> and <ferry/stitchem.hpp> are apart too. docs/reference.md lists what each header has.

#include <ferry/blend.hpp>
#include <ferry/buffer.hpp>
#include <ferry/buffer2d.hpp>
#include <ferry/channel_layout.hpp>
#include <ferry/convert.hpp>
#include <ferry/copy.hpp>
#include <ferry/device.hpp>
#include <ferry/device_boxes.hpp>
#include <ferry/dlpack.hpp>
#include <ferry/event.hpp>
#include <ferry/external_memory.hpp>
#include <ferry/external_semaphore.hpp>
#include <ferry/field.hpp>
#include <ferry/fill.hpp>
#include <ferry/filter.hpp>
#include <ferry/flow.hpp>
#include <ferry/frame.hpp>
#include <ferry/frame_channel.hpp>
#include <ferry/frame_ring.hpp>
#include <ferry/host2d.hpp>
#include <ferry/host_buffer.hpp>
#include <ferry/imported_frame.hpp>
#include <ferry/orientation.hpp>
#include <ferry/owners.hpp>
#include <ferry/pool.hpp>
#include <ferry/potential_value.hpp>
#include <ferry/program_cache.hpp>
#include <ferry/pyramid.hpp>
#include <ferry/raster.hpp>
#include <ferry/rearrange.hpp>
#include <ferry/recording.hpp>
#include <ferry/resize.hpp>
#include <ferry/statistics.hpp>
#include <ferry/status.hpp>
#include <ferry/stream.hpp>
#include <ferry/surface.hpp>
#include <ferry/tensor_view.hpp>
#include <ferry/to_tensor.hpp>
#include <ferry/tuning.hpp>
#include <ferry/version.hpp>
#include <ferry/warp.hpp>
