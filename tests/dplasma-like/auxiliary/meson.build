la_test_sources += files('auxiliary_test.cpp')
