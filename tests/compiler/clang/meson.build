if has_clang
  read_cpp_test = executable('read_cpp_test',
    'reading.cpp', 'lifting_test.cpp', 'opaque_test.cpp', 'warnings_test.cpp',
    cpp_args: '-DTEST_FOLDER="@0@"'.format(meson.current_source_dir()),
    dependencies: [cpp_reader_dep, test_dep], override_options: quick_build)
  test('reading C++', read_cpp_test, suite: 'unit', timeout: 120)
endif
