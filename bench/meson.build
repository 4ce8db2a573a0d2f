google_benchmark = dependency('benchmark', required: get_option('benchmarks'), include_type: 'system')
if not google_benchmark.found()
  subdir_done()
endif

# A backend replaces these where it finds its peer's library.
optional_peers = files('support/no_library_peers.cpp')
filter_peers = files('support/no_filter_peers.cpp')
flow_peer = files('support/no_flow_peer.cpp')
swscale_peer = files('support/no_swscale_peer.cpp')
zimg_peer = files('support/no_zimg_peer.cpp')
peer_links = []
subdir('backends' / backend)

executable(
  'ferry-bench',
  files(
    'backends' / backend / 'peers.cpp',
    'picture/conversion_sweeps.cpp',
    'picture/conversions.cpp',
    'picture/filters.cpp',
    'picture/frame_job.cpp',
    'picture/geometries.cpp',
    'picture/pictures.cpp',
    'picture/scalings.cpp',
    'transfer/copies.cpp',
    'flow/flows.cpp',
    'main.cpp',
    'runtime/calls.cpp',
    'runtime/pipelines.cpp',
    'transfer/rasters.cpp',
    'support/harness.cpp',
    'support/python_peer.cpp',
    'support/results.cpp',
    'support/stopwatch.cpp',
    'support/workload.cpp',
    has_ffmpeg ? 'video/decoding.cpp' : 'support/no_decoding.cpp',
    has_opengl ? 'video/drawing.cpp' : 'support/no_drawing.cpp',
  ) + optional_peers + filter_peers + flow_peer + swscale_peer + zimg_peer,
  kernel_compiler.process('picture/own_kernel.cpp', 'runtime/tuning.cpp', extra_args: '-I' + meson.current_source_dir()),
  dependencies: [ferry_dep, stitcher_dep, reference_dep, fmt, google_benchmark, has_ffmpeg ? ffmpeg_libraries : [], has_opengl ? [opengl, egl] : []],
  link_args: peer_links,
  # `./run bench` asks for it by name.
  build_by_default: get_option('benchmarks').enabled(),
  override_options: ['optimization=2'] + joined,
)
