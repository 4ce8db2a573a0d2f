google_benchmark = dependency('benchmark', required: get_option('benchmarks'), include_type: 'system')
if not google_benchmark.found()
  subdir_done()
endif

executable(
  'ferry-bench',
  files('backends' / backend / 'peers.cpp', 'copies.cpp', 'main.cpp', 'support/harness.cpp', 'support/workload.cpp'),
  kernel_compiler.process('tuning.cpp', extra_args: '-I' + meson.current_source_dir()),
  dependencies: [ferry_dep, fmt, google_benchmark],
  override_options: ['optimization=2'],
)
