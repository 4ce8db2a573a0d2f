test_sources += files('../../runtime/memory/pointers_test.cpp', 'capture_test.cpp', 'native_test.cpp')
test_kernel_sources += files('native_launch_test.cu')
if fs.exists(cuda_root / 'include/cublas_v2.h')
  test_sources += files('cublas_test.cpp')
  test_dependencies += declare_dependency(link_args: '-lcublas')
else
  test('cublas', skip, args: 'the toolkit has no cuBLAS')
endif

test('profiler', executable('profiler-test', 'profiler_test.cpp', dependencies: internals_dep, override_options: quick))
test('descriptors', executable('descriptors-test', 'descriptors_test.cpp', dependencies: internals_dep, override_options: ['optimization=0']))

# To try another toolkit quickly: the backend, and kernels that use surfaces, groups and atomics.
sampled_kernels = []
foreach object : kernel_objects
  if fs.stem(object.full_path()) in ['copy_kernels', 'pair_builds', 'plane_builds', 'raster_kernels', 'separable_kernels', 'survey_kernels']
    sampled_kernels += object
  endif
endforeach
sampled_backend = static_library(
  'sampled-backend',
  backend_sources,
  include_directories: internal_includes,
  dependencies: [fmt, native],
  override_options: joined,
  build_by_default: false,
)
alias_target('toolkit-sample', sampled_backend, sampled_kernels)
