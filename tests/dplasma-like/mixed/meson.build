la_test_sources += files('mixed_test.cpp')
