# Files that launch kernels are compiled by kernelc, here as in applications.
root = meson.project_source_root()
kernelc_settings.set('FOLDERS', 'api="@0@" backend="@1@"'.format(root / 'api', root / 'backends' / backend))
kernelc_template = root / 'backends' / backend / 'kernelc.in'
kernelc = find_program(configure_file(input: kernelc_template, output: package + '-kernelc', configuration: kernelc_settings))
kernelc_arguments = kernelc_flags + ['-c', '@INPUT@', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@', '-I' + root / 'common']
kernel_compiler = generator(kernelc, arguments: kernelc_arguments + ['@EXTRA_ARGS@'], output: '@BASENAME@.o', depfile: '@BASENAME@.d')

# Reading headers is much of a source's compile time, so each of these groups is compiled as one. The backend's stands
# apart, so that each call of the seam passes through the linker, where tests intercept it.
source_groups = {
  'base': files(
    'base/host/files.cpp',
    'base/host/host_copy.cpp',
    'base/host/host_limits.cpp',
    'base/host/parallel.cpp',
    'base/host/process.cpp',
    'base/host/quotas.cpp',
    'base/host/threads.cpp',
    'base/layout/area.cpp',
    'base/layout/collisions.cpp',
    'base/layout/footprint.cpp',
    'base/layout/shape.cpp',
    'base/status.cpp',
  ),
  'runtime_memory': files(
    'runtime/allocation/allocations.cpp',
    'runtime/allocation/operands.cpp',
    'runtime/allocation/views.cpp',
    'runtime/memory/allocator.cpp',
    'runtime/memory/buffers.cpp',
    'runtime/memory/pool.cpp',
    'runtime/memory/scratch.cpp',
    'runtime/memory/surfaces.cpp',
    'runtime/pool/block.cpp',
    'runtime/pool/block_pool.cpp',
    'runtime/pool/fenced_blocks.cpp',
    'runtime/pool/memory_budget.cpp',
    'runtime/pool/stream_blocks.cpp',
  ),
  'runtime_launches': files(
    'runtime/cache/program_cache.cpp',
    'runtime/cache/program_file.cpp',
    'runtime/launch/launch.cpp',
    'runtime/tuning/trial_launch.cpp',
    'runtime/tuning/tuner.cpp',
    'runtime/tuning/tuning_cache.cpp',
    'runtime/tuning/tuning_format.cpp',
    'runtime/tuning/tuning_table.cpp',
  ),
  'runtime_streams': files(
    'runtime/device/devices.cpp',
    'runtime/hazard/checking.cpp',
    'runtime/hazard/history.cpp',
    'runtime/hazard/memory_use.cpp',
    'runtime/record/recorder.cpp',
    'runtime/replay/frame_ring.cpp',
    'runtime/replay/recorded_work.cpp',
    'runtime/replay/recording.cpp',
    'runtime/stream/deferred_failure.cpp',
    'runtime/stream/deferred_leases.cpp',
    'runtime/stream/event.cpp',
    'runtime/stream/fence.cpp',
    'runtime/stream/marker.cpp',
    'runtime/stream/progress.cpp',
    'runtime/stream/queue.cpp',
    'runtime/stream/queues.cpp',
    'runtime/submit/encoder.cpp',
    'runtime/submit/host_waits.cpp',
    'runtime/submit/stream.cpp',
    'runtime/submit/submission.cpp',
  ),
  'transfer': files(
    'transfer/copy/check_transfer.cpp',
    'transfer/copy/copy.cpp',
    'transfer/copy/route_transfer.cpp',
    'transfer/copy/staging.cpp',
    'transfer/copy/staging_ring.cpp',
    'transfer/fill/fill.cpp',
    'transfer/fill/route_fill.cpp',
  ),
  'raster': files(
    'transfer/raster/batch_jobs.cpp',
    'transfer/raster/check_regions.cpp',
    'transfer/raster/fuse.cpp',
    'transfer/raster/image_jobs.cpp',
    'transfer/raster/methods.cpp',
    'transfer/raster/patterns.cpp',
    'transfer/raster/plan.cpp',
    'transfer/raster/program.cpp',
    'transfer/raster/raster_memory.cpp',
    'transfer/raster/schedule.cpp',
    'transfer/raster/tensor_jobs.cpp',
    'transfer/raster/tensor_view.cpp',
  ),
  'picture': files(
    'picture/colour/colour_maths.cpp',
    'picture/convert/chroma_weights.cpp',
    'picture/convert/convert.cpp',
    'picture/convert/frame_copy.cpp',
    'picture/convert/launch_conversion.cpp',
    'picture/convert/plan_conversion.cpp',
    'picture/format/components.cpp',
    'picture/format/pixel_formats.cpp',
    'picture/frame/check_frame.cpp',
    'picture/frame/frame_memory.cpp',
    'picture/frame/scratch_frames.cpp',
    'picture/light/gamuts.cpp',
    'picture/light/plan_light.cpp',
    'picture/light/tone_curve.cpp',
    'picture/samples/bind_frame.cpp',
    'picture/samples/frame_fill.cpp',
    'picture/samples/kernel_frames.cpp',
  ),
  'resize': files(
    'picture/resize/geometry.cpp',
    'picture/resize/plan_input.cpp',
    'picture/resize/resampling.cpp',
    'picture/resize/resize.cpp',
    'picture/resize/turning.cpp',
    'picture/tensor/box_list.cpp',
    'picture/tensor/boxes_to_tensor.cpp',
    'picture/tensor/from_tensor.cpp',
    'picture/tensor/tensors.cpp',
    'picture/tensor/to_tensor.cpp',
  ) + resampling_executor,
  'geometry': files(
    'picture/orient/orient.cpp',
    'picture/overlay/backdrop.cpp',
    'picture/overlay/blend.cpp',
    'picture/overlay/layering.cpp',
    'picture/overlay/rectangles.cpp',
    'picture/warp/matrices.cpp',
    'picture/warp/warp.cpp',
    'picture/warp/warping.cpp',
  ),
  'filter': files(
    'picture/filter/blurs.cpp',
    'picture/filter/cell_planes.cpp',
    'picture/filter/filtering.cpp',
    'picture/filter/pyramid.cpp',
    'picture/filter/statistics.cpp',
  ),
  'flow': files(
    'flow/engine/hardware_engine.cpp',
    'flow/engine/settle.cpp',
    'flow/field/fields.cpp',
    'flow/field/warp.cpp',
    'flow/flow.cpp',
    'flow/portable/portable_engine.cpp',
    'flow/session.cpp',
  ),
  'interop': files(
    'interop/dlpack_export.cpp',
    'interop/dlpack_import.cpp',
    'interop/external_memory.cpp',
    'interop/external_semaphore.cpp',
    'interop/frame_channel.cpp',
    'interop/handles.cpp',
    'interop/import.cpp',
    'interop/imported_frame.cpp',
    'interop/message_socket.cpp',
    'interop/opengl/gl_abi.cpp',
    'interop/opengl/gl_storage.cpp',
    'interop/opengl/opengl.cpp',
    'interop/opengl/registration.cpp',
    'interop/shared_frame.cpp',
  ),
  'backend': backend_sources,
}
joined_sources = []
foreach name, group : source_groups
  lines = []
  foreach source : group
    lines += '#include "@0@"'.format(source)
  endforeach
  joined_sources += configure_file(input: 'joined.cpp.in', output: name + '.cpp', configuration: {'INCLUDES': '\n'.join(lines)})
endforeach

kernel_sources = files(
  # The slowest come first.
  'picture/convert/plain_builds.cpp',
  'picture/convert/filter_builds.cpp',
  'picture/convert/mosaic_builds.cpp',
  'picture/convert/pair_builds.cpp',
  'picture/convert/light_builds.cpp',
  'picture/filter/separable_kernels.cpp',
  'picture/filter/survey_kernels.cpp',
  'transfer/copy/copy_batch.cpp',
  'transfer/copy/copy_kernels.cpp',
  'transfer/fill/fill_kernels.cpp',
  'picture/orient/turn_planes.cpp',
  'picture/tensor/box_kernels.cpp',
  'flow/field/field_kernels.cpp',
  'flow/portable/flow_kernels.cpp',
)

kernel_objects = []
foreach source : kernel_sources + picture_kernels + native_conversions + raster_kernels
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
  joined_sources + unjoined_sources + raster_executor + kernel_objects,
  # The joined sources are named from the top of the source tree, which is the application's for a subproject.
  cpp_args: '-iquote' + meson.global_source_root(),
  include_directories: internal_includes,
  dependencies: [fmt, threads, dl, native],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
internals_dep = declare_dependency(link_with: internals, include_directories: internal_includes, dependencies: [fmt, threads, dl, native])
