test_sources += files('../../runtime/memory/pointers_test.cpp', 'capture_test.cpp', 'native_test.cpp')
test_kernel_sources += files('native_launch_test.cu')
test_dependencies += declare_dependency(link_args: '-lcublas')

test('profiler', executable('profiler-test', 'profiler_test.cpp', dependencies: internals_dep, override_options: quick))
test('descriptors', executable('descriptors-test', 'descriptors_test.cpp', dependencies: internals_dep, override_options: ['optimization=0']))
