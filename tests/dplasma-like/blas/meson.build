la_test_sources += files('blas_checks.cpp', 'blas_test.cpp')
