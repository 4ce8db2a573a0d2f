test_sources += files('../../runtime/memory/pointers_test.cpp', 'native_test.cpp')

test(
  'semaphores',
  executable('semaphore-tests', 'host_semaphores.cpp', 'semaphores_test.cpp', kwargs: test_program + fault_program),
  env: test_environment + {'FERRY_CHECK': 'hazards'},
)
