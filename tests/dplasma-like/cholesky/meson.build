la_test_sources += files('cholesky_faults_test.cpp',
  'cholesky_gpu_test.cpp',
  'cholesky_split_test.cpp',
  'cholesky_test.cpp',
  'inverse_test.cpp',
  'large_order_test.cpp')
