test_sources += files('../../memory/pointers_test.cpp', 'native_test.cpp')
