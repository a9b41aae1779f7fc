la_test_sources += files('matrix_market_reader_test.cpp',
  'matrix_market_writer_test.cpp')
