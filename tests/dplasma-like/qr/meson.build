la_test_sources += files('gels_test.cpp', 'qr_checks.cpp', 'qr_faults_test.cpp', 'qr_test.cpp')
