if not cpp.has_header('doctest/doctest.h', required: get_option('tests'))
  subdir_done()
endif

test_sources = files(
  'cache/program_cache_test.cpp',
  'convert/convert_test.cpp',
  'copy/large_test.cpp',
  'copy/matrix_test.cpp',
  'copy/ordering_test.cpp',
  'copy/refusals_test.cpp',
  'core/status_test.cpp',
  'device/device_test.cpp',
  'device/several_test.cpp',
  'fill/fill_test.cpp',
  'flow/accuracy_test.cpp',
  'flow/field_test.cpp',
  'flow/session_test.cpp',
  'frame/frame_test.cpp',
  'interop/channel_test.cpp',
  'interop/dlpack_test.cpp',
  'interop/external_memory_test.cpp',
  'memory/handles_test.cpp',
  'memory/overlap_test.cpp',
  'memory/pool_test.cpp',
  'raster/helpers_test.cpp',
  'raster/overlap_test.cpp',
  'raster/plan_test.cpp',
  'raster/planner_test.cpp',
  'raster/raster_test.cpp',
  'resize/resize_test.cpp',
  'stream/frame_ring_test.cpp',
  'stream/stream_test.cpp',
  'support/canvas.cpp',
  'support/flow.cpp',
  'support/frames.cpp',
  'support/regions.cpp',
  'support/test.cpp',
  'tuning/tuning_cache_test.cpp',
)
test_kernel_sources = files('launch/launch_test.cpp', 'launch/surfaces_test.cpp', 'record/recording_test.cpp', 'tuning/tuner_test.cpp')
test_dependencies = [internals_dep]
sanitized = get_option('b_sanitize') != 'none'
test_environment = {'FERRY_CACHE_DIR': meson.current_build_dir() / 'programs'} + (sanitized ? {'FERRY_TEST_NO_HUGE': '1'} : {})
# Tests spend their time in the library, so they are built for the speed of the build.
quick = ['optimization=1']
subdir('backends' / backend)

doctest_flags = ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS', '-DDOCTEST_CONFIG_USE_STD_HEADERS']

test_main = static_library('test-main', 'support/main.cpp', cpp_args: doctest_flags, dependencies: internals_dep, override_options: ['optimization=0'])
# The exception: the references for colour and motion are most of their tests' time, and have nothing for a sanitizer to find.
reference = static_library('reference', ['support/picture.cpp', 'support/scene.cpp'], cpp_args: '-fno-sanitize=all', dependencies: internals_dep, override_options: ['optimization=2'])

suite = executable(
  'ferry-tests',
  test_sources,
  kernel_compiler.process(test_kernel_sources, extra_args: doctest_flags + ['-O1', '-I' + meson.current_source_dir()]),
  cpp_args: doctest_flags,
  cpp_pch: 'pch/tests_pch.hpp',
  link_with: [test_main, reference],
  dependencies: test_dependencies,
  override_options: quick,
)

channel_peer = executable('channel-peer', 'interop/channel_peer.cpp', dependencies: ferry_dep, override_options: quick)
test('suite', suite, env: test_environment, depends: channel_peer, timeout: 900)
test('exit', executable('exit-test', 'core/exit_test.cpp', dependencies: ferry_dep, override_options: quick), env: test_environment)

python = find_program('python3')
if not sanitized
  dlpack_peer = shared_module('dlpack-peer', 'interop/dlpack_peer.cpp', dependencies: ferry_dep, override_options: quick)
  test('dlpack', python, args: ['-B', files('interop/dlpack_peers_test.py'), dlpack_peer], env: test_environment, timeout: 300)
  test('misuses', python, args: [files('launch/misuses_test.py'), kernelc.full_path()], timeout: 120)
endif
if programs.has_key('vulkan')
  vulkan_test = executable(
    'vulkan-test',
    files('interop/vulkan_test.cpp', 'support/test.cpp'),
    cpp_args: doctest_flags,
    link_with: test_main,
    dependencies: [internals_dep, vulkan_example_dep],
    override_options: quick,
  )
  test('vulkan', vulkan_test, env: test_environment, timeout: 300)
endif
foreach name : programs.has_key('info') ? ['mosaic', 'convert', 'flow', 'stitch', 'info'] : []
  test(
    name,
    python,
    args: ['-B', files('programs' / name + '_test.py')],
    env: test_environment + {'FERRY_PROGRAMS': fs.parent(programs[name].full_path())},
    depends: [programs[name], programs['convert'], programs['info'], programs['scene']],
    timeout: 600,
  )
endforeach
