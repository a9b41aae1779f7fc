la_test_sources += files('auxiliary_test.cpp', 'costs_test.cpp', 'norms_test.cpp')
