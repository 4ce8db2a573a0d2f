test_kernel_sources += files('programs_test.cpp')
test_sources += files('native_test.cpp')
# Where PoCL is the driver: two devices, and each kernel compiled once.
test_environment += {'POCL_DEVICES': 'pthread pthread', 'POCL_WORK_GROUP_SPECIALIZATION': '0'}

test('context', executable('context-test', 'context_test.cpp', dependencies: ferry_dep, override_options: quick), env: test_environment)
test('lost context', executable('lost-context-test', 'lost_context_test.cpp', dependencies: internals_dep, kwargs: test_program), env: test_environment)
