test_kernel_sources += files('programs_test.cpp')
test_sources += files('native_test.cpp')
# Two devices where PoCL is the driver.
test_environment += {'POCL_DEVICES': 'pthread pthread'}

test('context', executable('context-test', 'context_test.cpp', dependencies: ferry_dep, override_options: quick), env: test_environment)
