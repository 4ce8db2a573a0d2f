# Files that launch kernels are compiled by kernelc, here as in applications.
root = meson.project_source_root()
kernelc_settings.set('FOLDERS', 'api="@0@" backend="@1@"'.format(root / 'api', root / 'backends' / backend))
kernelc_template = root / 'backends' / backend / 'kernelc.in'
kernelc = find_program(configure_file(input: kernelc_template, output: package + '-kernelc', configuration: kernelc_settings))
kernelc_arguments = kernelc_flags + ['-c', '@INPUT@', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@', '-I' + root / 'common']
kernel_compiler = generator(kernelc, arguments: kernelc_arguments + ['@EXTRA_ARGS@'], output: '@BASENAME@.o', depfile: '@BASENAME@.d')

common_sources = files(
  'cache/files.cpp',
  'cache/program_cache.cpp',
  'cache/program_file.cpp',
  'convert/colour_maths.cpp',
  'convert/convert.cpp',
  'convert/plan_conversion.cpp',
  'copy/check_transfer.cpp',
  'copy/copy.cpp',
  'copy/host_copy.cpp',
  'copy/route_transfer.cpp',
  'copy/staging.cpp',
  'copy/staging_ring.cpp',
  'core/parallel.cpp',
  'core/status.cpp',
  'device/devices.cpp',
  'fill/fill.cpp',
  'fill/route_fill.cpp',
  'flow/fields.cpp',
  'flow/flow.cpp',
  'flow/hardware_engine.cpp',
  'flow/portable_engine.cpp',
  'flow/session.cpp',
  'flow/settle.cpp',
  'flow/warp.cpp',
  'frame/check_frame.cpp',
  'frame/frame_copy.cpp',
  'frame/frame_fill.cpp',
  'frame/frame_memory.cpp',
  'frame/pixel_formats.cpp',
  'frame/scratch_frames.cpp',
  'hazard/checking.cpp',
  'hazard/history.cpp',
  'hazard/memory_use.cpp',
  'interop/dlpack_export.cpp',
  'interop/dlpack_import.cpp',
  'interop/external_memory.cpp',
  'interop/external_semaphore.cpp',
  'interop/frame_channel.cpp',
  'interop/handles.cpp',
  'interop/import.cpp',
  'interop/message_socket.cpp',
  'interop/shared_frame.cpp',
  'launch/launch.cpp',
  'memory/allocations.cpp',
  'memory/area.cpp',
  'memory/block.cpp',
  'memory/block_pool.cpp',
  'memory/buffers.cpp',
  'memory/lease.cpp',
  'memory/operands.cpp',
  'memory/pool.cpp',
  'memory/surfaces.cpp',
  'memory/views.cpp',
  'raster/batch_jobs.cpp',
  'raster/check_regions.cpp',
  'raster/collisions.cpp',
  'raster/footprint.cpp',
  'raster/fuse.cpp',
  'raster/image_jobs.cpp',
  'raster/methods.cpp',
  'raster/patterns.cpp',
  'raster/plan.cpp',
  'raster/program.cpp',
  'raster/raster_memory.cpp',
  'raster/schedule.cpp',
  'raster/shape.cpp',
  'raster/tensor_jobs.cpp',
  'raster/tensor_view.cpp',
  'record/recorded_work.cpp',
  'record/recorder.cpp',
  'record/recording.cpp',
  'resize/resampling.cpp',
  'resize/resize.cpp',
  'resize/to_tensor.cpp',
  'stream/callbacks.cpp',
  'stream/event.cpp',
  'stream/fence.cpp',
  'stream/frame_ring.cpp',
  'stream/marker.cpp',
  'stream/queue.cpp',
  'stream/queues.cpp',
  'stream/stream.cpp',
  'stream/submission.cpp',
  'tuning/rehearsal.cpp',
  'tuning/tuner.cpp',
  'tuning/tuning_cache.cpp',
  'tuning/tuning_format.cpp',
  'tuning/tuning_table.cpp',
)

kernel_sources = files(
  'convert/convert_kernels.cpp',
  'copy/copy_batch.cpp',
  'copy/copy_kernels.cpp',
  'fill/fill_kernels.cpp',
  'flow/field_kernels.cpp',
  'flow/portable/flow_kernels.cpp',
  'resize/resize_kernels.cpp',
)

kernel_objects = []
foreach source : kernel_sources + native_conversions + raster_kernels
  kernel_objects += custom_target(
    input: source,
    output: '@BASENAME@.o',
    depfile: '@BASENAME@.d',
    command: [kernelc, kernelc_arguments],
  )
endforeach

native = declare_dependency(compile_args: native_compile_flags, link_args: native_link_flags)
internal_includes = [public_includes, include_directories('.')]

# The tests link this, to reach parts that the library does not export.
internals = static_library(
  'ferry-internals',
  common_sources + backend_sources + raster_executor + kernel_objects,
  include_directories: internal_includes,
  dependencies: [fmt, threads, native],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
  cpp_pch: 'pch/common_pch.hpp',
)
internals_dep = declare_dependency(link_with: internals, include_directories: internal_includes, dependencies: [fmt, threads, native])
