# For libraries that the tests use too: those link Ferry statically, and must not get a second copy with tables of its own.
ferry_headers = ferry_dep.partial_dependency(compile_args: true, includes: true)

# Reading headers is much of a source's compile time, so each target's sources are compiled as one.
optimised = ['optimization=2', 'unity=on', 'unity_size=16']

stitcher_dep = declare_dependency(
  link_with: static_library(
    'stitcher',
    files('scene/scene.cpp', 'stitch/stitcher.cpp', 'stitch/stored_picture.cpp', 'stitch/views.cpp'),
    kernel_compiler.process('stitch/bands.cpp', 'stitch/compose.cpp', 'stitch/exposure.cpp', extra_args: '-I' + meson.current_source_dir()),
    dependencies: ferry_headers,
    override_options: optimised,
    build_by_default: false,
  ),
  include_directories: '.',
)

# Most of their tests' time goes into these, and they have nothing for a sanitizer to find.
reference_dep = declare_dependency(
  link_with: static_library(
    'reference',
    files(
      'reference/filtered.cpp', 'reference/formats.cpp', 'reference/light.cpp', 'reference/overlaid.cpp',
      'reference/picture.cpp', 'reference/resized.cpp', 'reference/scene.cpp', 'reference/warped.cpp',
    ),
    cpp_args: '-fno-sanitize=all',
    dependencies: [ferry_headers, fmt],
    override_options: ['optimization=2'],
    build_by_default: false,
  ),
  include_directories: '.',
)

programs = {}
program_parts = {}
wanted = get_option('examples')
libpng = dependency('libpng', required: wanted, include_type: 'system')
if not (libpng.found() and cpp.has_header('CLI/CLI.hpp', required: wanted))
  subdir_done()
endif

io = static_library(
  'io',
  files('io/container.cpp', 'io/input_file.cpp', 'io/output_file.cpp', 'io/png.cpp', 'io/video_reader.cpp', 'io/video_writer.cpp', 'io/y4m.cpp'),
  # GCC 13 is wrong about the big integers of fmt 9.
  cpp_args: '-Wno-array-bounds',
  dependencies: [ferry_headers, fmt, libpng],
  override_options: optimised,
)
no_ffmpeg = static_library('no-ffmpeg', 'io/no_ffmpeg.cpp', dependencies: [ferry_headers, fmt], override_options: ['optimization=0'])
codecs = declare_dependency(link_whole: no_ffmpeg)
if has_ffmpeg
  codecs = declare_dependency(
    link_whole: static_library(
      'codecs',
      files('io/ffmpeg/choose_encoder.cpp', 'io/ffmpeg/decoder.cpp', 'io/ffmpeg/demuxer.cpp', 'io/ffmpeg/encoder.cpp', 'io/ffmpeg/plumbing.cpp'),
      cpp_args: '-Wno-array-bounds',
      dependencies: [ferry_headers, fmt, ffmpeg_libraries],
      override_options: ['optimization=1'] + joined,
    ),
    dependencies: ffmpeg_libraries,
  )
endif
# CLI11 runs once and is slow to optimise.
command_line = static_library('command-line', 'command_line.cpp', dependencies: ferry_headers, override_options: ['optimization=0'])

foreach name, sources : {
  'mosaic': files('mosaic/feeds.cpp', 'mosaic/main.cpp', 'mosaic/wall.cpp'),
  'info': files('info/main.cpp', 'info/picture_checks.cpp', 'info/self_test.cpp', 'info/transfer_checks.cpp'),
  'convert': files('convert/colours.cpp', 'convert/default_format.cpp', 'convert/main.cpp', 'convert/pipeline.cpp', 'convert/scaling.cpp'),
  'flow': files('flow/flow_file.cpp', 'flow/main.cpp'),
  'scene': files('scene/main.cpp'),
  'stitch': files('stitch/main.cpp', 'stitch/rig.cpp'),
  'tour': files('flow/flow_file.cpp', 'tour/lettering.cpp', 'tour/main.cpp', 'tour/steps.cpp'),
}
  installed = name not in ['scene', 'tour']
  # The tests also link these without FFmpeg.
  parts = declare_dependency(
    link_whole: static_library(name + '-program', sources, dependencies: [ferry_headers, fmt, libpng], override_options: optimised),
    link_with: [io, command_line],
    dependencies: [ferry_dep, stitcher_dep, name == 'info' ? reference_dep : [], fmt, libpng],
  )
  program_parts += {name: parts}
  program = executable(
    'ferry-' + name,
    dependencies: [parts, name in ['info', 'scene'] ? declare_dependency(link_whole: no_ffmpeg) : codecs],
    install: installed,
    install_dir: get_option('libexecdir') / package,
    install_rpath: ':'.join(['$ORIGIN' / relative['lib_from_programs']] + (native_rpath != '' ? [native_rpath] : [])),
  )
  if installed
    installed_targets += program
    install_symlink(f'ferry-@name@-@backend@', pointing_to: relative['programs_from_bin'] / 'ferry-' + name, install_dir: get_option('bindir'))
  endif
  programs += {name: program}
endforeach

vulkan = dependency('vulkan', required: false, include_type: 'system')
if vulkan.found()
  vulkan_example_dep = declare_dependency(
    link_with: static_library(
      'vulkan-example',
      files('vulkan/device.cpp', 'vulkan/exchange.cpp', 'vulkan/producer.cpp'),
      dependencies: [ferry_headers, fmt, vulkan],
      override_options: optimised,
    ),
    include_directories: '.',
    dependencies: vulkan,
  )
  program = executable('ferry-vulkan', 'vulkan/main.cpp', link_with: command_line, dependencies: [vulkan_example_dep, ferry_dep, fmt], override_options: optimised)
  programs += {'vulkan': program}
endif
