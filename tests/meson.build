if not cpp.has_header('doctest/doctest.h', required: get_option('tests'))
  subdir_done()
endif

test_sources = files(
  'base/names_test.cpp',
  'base/quotas_test.cpp',
  'base/status_test.cpp',
  'base/stitchem_test.cpp',
  'runtime/cache/program_cache_test.cpp',
  'runtime/device/device_test.cpp',
  'runtime/device/several_test.cpp',
  'runtime/memory/handles_test.cpp',
  'runtime/memory/overlap_test.cpp',
  'runtime/memory/pool_test.cpp',
  'runtime/memory/stream_order_test.cpp',
  'runtime/record/copy_batch_test.cpp',
  'runtime/record/shared_stream_test.cpp',
  'runtime/stream/frame_ring_test.cpp',
  'runtime/stream/stream_test.cpp',
  'runtime/tuning/tuning_cache_test.cpp',
  'transfer/copy/large_test.cpp',
  'transfer/copy/matrix_test.cpp',
  'transfer/copy/ordering_test.cpp',
  'transfer/copy/refusals_test.cpp',
  'transfer/fill/fill_test.cpp',
  'transfer/raster/helpers_test.cpp',
  'transfer/raster/overlap_test.cpp',
  'transfer/raster/plan_test.cpp',
  'transfer/raster/planner_test.cpp',
  'transfer/raster/raster_test.cpp',
  'picture/convert/bayer_test.cpp',
  'picture/convert/convert_test.cpp',
  'picture/convert/pairs_test.cpp',
  'picture/convert/tags_test.cpp',
  'picture/filter/filter_test.cpp',
  'picture/filter/statistics_test.cpp',
  'picture/frame/bottom_up_test.cpp',
  'picture/frame/frame_test.cpp',
  'picture/light/light_test.cpp',
  'picture/orient/orient_test.cpp',
  'picture/overlay/blend_test.cpp',
  'picture/overlay/rectangles_test.cpp',
  'picture/resize/filters_test.cpp',
  'picture/resize/resize_test.cpp',
  'picture/tensor/tensors_test.cpp',
  'picture/warp/warp_test.cpp',
  'flow/accuracy_test.cpp',
  'flow/field_test.cpp',
  'flow/session_test.cpp',
  'interop/channel_test.cpp',
  'interop/dlpack_test.cpp',
  'interop/external_memory_test.cpp',
  'interop/imported_frame_test.cpp',
)
test_kernel_sources = files(
  'picture/samples/frame_kernel_test.cpp',
  'runtime/launch/groups_test.cpp',
  'runtime/launch/launch_test.cpp',
  'runtime/launch/surfaces_test.cpp',
  'runtime/launch/vectors_test.cpp',
  'runtime/record/recording_test.cpp',
  'runtime/tuning/tuner_test.cpp',
)
test_dependencies = [internals_dep]
sanitized = get_option('b_sanitize') != 'none'
test_environment = {'FERRY_CACHE_DIR': meson.current_build_dir() / 'programs'} + (sanitized ? {'FERRY_TEST_NO_HUGE': '1'} : {})
# Tests spend their time in the library, so they are built for the speed of the build.
quick = ['optimization=1'] + joined

doctest_flags = ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS', '-DDOCTEST_CONFIG_USE_STD_HEADERS']

test_main = static_library('test-main', 'support/main.cpp', cpp_args: doctest_flags, dependencies: internals_dep, override_options: ['optimization=0'])
support = static_library(
  'support',
  files('support/canvas.cpp', 'support/flow.cpp', 'support/frames.cpp', 'support/regions.cpp', 'support/test.cpp'),
  cpp_args: doctest_flags,
  dependencies: [internals_dep, reference_dep],
  override_options: quick,
)

test_kernelc_flags = doctest_flags + ['-O1', '-I' + meson.current_source_dir(), '-I' + root / 'tools']
test_program = {'cpp_args': doctest_flags, 'include_directories': include_directories('.', '../tools'), 'link_with': [test_main, support], 'override_options': quick}

python = find_program('python3')
skip = find_program('support/skip.sh')
seam_headers = []
foreach group : ['core', 'dlpack', 'external_memory', 'flow_engine', 'graphs', 'semaphores']
  seam_headers += files(f'../common/runtime/seam/@group@.hpp')
endforeach
seam_wrappers = custom_target(
  input: ['fault/wrap_seam.py', seam_headers],
  output: ['seam_wrappers.cpp', 'seam_wrappers.options'],
  command: [python, '@INPUT0@', find_program('nm'), internals, '@OUTPUT@', seam_headers],
)
faults = static_library('faults', 'fault/faults.cpp', 'fault/sweep.cpp', seam_wrappers[0], cpp_args: doctest_flags, dependencies: [internals_dep, reference_dep], override_options: quick)
fault_program = {'dependencies': internals_dep, 'link_whole': faults, 'link_args': '-Wl,@' + seam_wrappers[1].full_path(), 'link_depends': seam_wrappers[1]}

subdir('backends' / backend)
checked_environment = test_environment + {'FERRY_CHECK': 'hazards'}

suite = executable(
  'ferry-tests',
  test_sources,
  kernel_compiler.process(test_kernel_sources, extra_args: test_kernelc_flags),
  dependencies: test_dependencies,
  kwargs: test_program,
)

channel_peer = executable('channel-peer', 'interop/channel_peer.cpp', dependencies: ferry_dep, override_options: quick)
# A sanitizer makes it slow, and finds in the checked run what it would in this one.
if not sanitized
  test('suite', suite, env: test_environment, depends: channel_peer, timeout: 900)
endif
# Last, so that on OpenCL it finds the programs that the first has compiled.
test('suite under the hazard checker', suite, env: checked_environment, depends: channel_peer, timeout: 1200, priority: sanitized ? 1 : -1)

if meson.is_cross_build()
  # Each checks its results against a formula, and against the hash that every other machine gives.
  same_bytes = files(
    'picture/convert/pairs_test.cpp',
    'picture/filter/filter_test.cpp',
    'picture/orient/orient_test.cpp',
    'picture/overlay/blend_test.cpp',
    'picture/resize/resize_test.cpp',
    'picture/warp/warp_test.cpp',
  )
  test('same bytes', executable('same-bytes-test', same_bytes, dependencies: internals_dep, kwargs: test_program), args: '--test-case=every format*', timeout: 900)
  test('neon', python, args: ['-B', files('backends/cpu/neon_test.py'), find_program('objdump').full_path(), kernel_objects])
endif

if backend == 'opencl'
  racing = executable('racing', kernel_compiler.process('backends/opencl/racing.cpp'), dependencies: ferry_dep)
  test('oclgrind', python, args: ['-B', files('backends/opencl/oclgrind_test.py'), suite, racing, programs.get('info', [])], env: test_environment, timeout: 600)
endif

hazard_tests = executable(
  'hazard-tests',
  files('runtime/hazard/history_test.cpp', 'runtime/hazard/ordering_test.cpp', 'runtime/hazard/random_test.cpp', 'runtime/hazard/stream_order_test.cpp'),
  kernel_compiler.process('runtime/hazard/races_test.cpp', extra_args: test_kernelc_flags),
  dependencies: internals_dep,
  kwargs: test_program,
)
test('hazards', hazard_tests, env: checked_environment, timeout: 300)
test('exit', executable('exit-test', 'base/exit_test.cpp', dependencies: ferry_dep, override_options: quick), env: test_environment)

model_test = executable('model-test', 'model/model_test.cpp', 'model/modelled_program.cpp', 'model/pixel_moves.cpp', dependencies: internals_dep, kwargs: test_program)
test('model', model_test, env: test_environment, timeout: 600)
test('model under the hazard checker', model_test, env: checked_environment, timeout: 600)

fault_tests = executable(
  'fault-tests',
  'fault/scenarios_test.cpp',
  kernel_compiler.process('fault/launches_test.cpp', extra_args: test_kernelc_flags),
  kwargs: test_program + fault_program,
)
test('faults', fault_tests, env: test_environment, timeout: 900)
test('no device', executable('no-device-test', 'fault/no_device_test.cpp', 'support/test.cpp', kwargs: test_program + fault_program + {'link_with': []}))

if not sanitized
  # They measure the process and the device, and so run alone; and last, so that no core waits for them.
  load_tests = executable('load-tests', 'load/exhaustion_test.cpp', 'load/soak_test.cpp', dependencies: [internals_dep, stitcher_dep], kwargs: test_program)
  test('load', load_tests, env: test_environment, is_parallel: false, priority: -2, timeout: 600)
  test('soak under the hazard checker', load_tests, args: '--source-file=*soak*', env: checked_environment, is_parallel: false, priority: -2, timeout: 600)
  kernel_fault_test = executable(
    'kernel-fault-test',
    kernel_compiler.process('fault/kernel_fault_test.cpp', extra_args: test_kernelc_flags),
    dependencies: internals_dep,
    kwargs: test_program,
  )
  test('kernel fault', kernel_fault_test, env: test_environment, is_parallel: false, priority: -2)
  test('guest', executable('guest-test', 'base/guest_test.cpp', dependencies: internals_dep, override_options: quick), env: test_environment, timeout: 300)
  # Without unique symbols, which would keep it loaded.
  plugin_flags = ['-O1'] + (backend == 'cuda' ? ['-Xcompiler=-fno-gnu-unique'] : cpp.get_supported_arguments('-fno-gnu-unique'))
  plugin = shared_module('plugin', kernel_compiler.process('base/plugin.cpp', extra_args: plugin_flags), dependencies: ferry_dep)
  test('plugin', executable('plugin-host', 'base/plugin_host.cpp', dependencies: dl, override_options: quick), args: plugin, env: test_environment, timeout: 300)
endif
# Python cannot load or start another processor's code.
if not sanitized and not meson.is_cross_build()
  test('layers', python, args: ['-B', files('layers_test.py')])
  dlpack_peer = shared_module('dlpack-peer', 'interop/dlpack_peer.cpp', dependencies: ferry_dep, override_options: quick)
  test('dlpack', python, args: ['-B', files('interop/dlpack_peers_test.py'), dlpack_peer], env: checked_environment, timeout: 300)
  opencv_peer = shared_module('opencv-peer', 'picture/filter/filter_peer.cpp', 'picture/warp/warp_peer.cpp', dependencies: ferry_dep, override_options: quick)
  foreach folder : ['filter', 'warp']
    test(folder + ' like opencv', python, args: ['-B', files('picture' / folder / 'opencv_test.py'), opencv_peer], env: test_environment, timeout: 300)
  endforeach
  ffmpeg_flags = has_ffmpeg ? ['-DWITH_FFMPEG', '-I' + ffmpeg_libraries[0].get_variable(pkgconfig: 'includedir')] : []
  test('manual', python, args: [files('manual/manual_test.py'), kernelc.full_path(), backend] + ffmpeg_flags, timeout: 300)
  test('links', python, args: ['-B', files('manual/links_test.py')])
  test('reference', python, args: ['-B', files('manual/reference_test.py'), backend, native_compile_flags, ffmpeg_flags], timeout: 120)
  test('figures', python, args: ['-B', files('manual/figures_test.py')])
  tutorial_environment = test_environment + {'PKG_CONFIG_PATH': meson.project_build_root() / 'meson-uninstalled'}
  test('tutorial', python, args: ['-B', files('manual/tutorial_test.py'), backend], env: tutorial_environment, depends: library, timeout: 600)
  test('misuses', python, args: [files('runtime/launch/misuses_test.py'), kernelc.full_path()], timeout: 120)
endif
if programs.has_key('vulkan')
  vulkan_test = executable('vulkan-test', 'interop/vulkan_test.cpp', dependencies: [internals_dep, vulkan_example_dep], kwargs: test_program)
  test('vulkan', vulkan_test, env: checked_environment, timeout: 300)
endif
if programs.has_key('info')
  subdir('programs')
  if backend == 'opencl'
    smallest_device = shared_module('smallest-device', 'backends/opencl/smallest_device.cpp', dependencies: [ferry_headers, dl], override_options: quick)
    smallest = {'LD_PRELOAD': smallest_device.full_path(), 'POCL_MAX_WORK_GROUP_SIZE': '1'}
    test('the smallest device', programs['info'], args: '--self-test', env: test_environment + smallest, depends: smallest_device, timeout: 600)
    posing = shared_module('posing-as-rusticl', 'backends/opencl/posing_as_rusticl.cpp', dependencies: [ferry_headers, dl], override_options: quick)
    rusticl_environment = {'FERRY_PROGRAMS': fs.parent(programs['info'].full_path())}
    test('rusticl', python, args: ['-B', files('backends/opencl/rusticl_test.py'), posing], env: rusticl_environment, depends: programs['info'])
  endif
endif
# Without their libraries these two report that they were skipped.
ffmpeg_test = has_ffmpeg ? executable('ffmpeg-test', 'interop/ffmpeg_frames_test.cpp', 'interop/ffmpeg_codecs_test.cpp', dependencies: [internals_dep, ffmpeg_libraries], kwargs: test_program) : []
opengl_test = has_opengl ? executable('opengl-test', 'interop/opengl_test.cpp', dependencies: [internals_dep, opengl, egl], kwargs: test_program) : []
foreach name, found : {'ffmpeg': [has_ffmpeg, ffmpeg_test], 'opengl': [has_opengl, opengl_test]}
  if found[0]
    test(name, found[1], suite: name, env: checked_environment, workdir: meson.current_source_dir() / 'interop', timeout: 600)
  else
    test(name, skip, args: 'built without ' + name, suite: name)
  endif
endforeach
if has_ffmpeg and not sanitized
  ffmpeg_first = executable('ffmpeg-first-test', 'interop/ffmpeg_first_test.cpp', dependencies: [internals_dep, ffmpeg_libraries], kwargs: test_program)
  test('ffmpeg starts first', ffmpeg_first, suite: 'ffmpeg', env: checked_environment)
endif
if get_option('python') != '' and not sanitized
  python_environment = environment(checked_environment)
  python_environment.prepend('PYTHONPATH', meson.project_build_root() / 'python')
  test(
    'python',
    interpreter,
    args: ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir() / 'python'],
    env: python_environment,
    depends: python_package,
    timeout: 600,
  )
endif
if not sanitized
  subdir('compatibility')
endif
if backend == 'cpu'
  subdir('fuzz')
endif
