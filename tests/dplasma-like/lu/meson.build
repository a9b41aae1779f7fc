la_test_sources += files('lu_faults_test.cpp', 'lu_test.cpp')
