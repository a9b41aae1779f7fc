blas_deps = [dependency('openblas', include_type: 'system'),
             dependency('lapacke', include_type: 'system')]
furl_la_include = include_directories('include')
furl_la_private_include = include_directories('.')

# Apart from the rest so that furl-la's checks can use it without its being public.
furl_la_kernels = static_library('furl_la_kernels', 'kernels/blas.cpp',
  include_directories: furl_la_include,
  dependencies: [furl_dep, fmt_dep, blas_deps],
  gnu_symbol_visibility: 'hidden',
)

furl_la_lib = shared_library('furl_la',
  'algorithms/arguments.cpp',
  'algorithms/cholesky.cpp',
  'io/line_reader.cpp',
  'io/output_file.cpp',
  'io/parser.cpp',
  'io/reader.cpp',
  'io/words.cpp',
  'io/writer.cpp',
  jdf.process('algorithms/potrf.jdf', 'algorithms/potrs.jdf'),
  include_directories: furl_la_include,
  dependencies: [furl_dep, fmt_dep],
  link_with: furl_la_kernels,
  cpp_args: cpp.get_supported_arguments('-fno-semantic-interposition'),
  soversion: 0,
  install: true,
  install_rpath: '$ORIGIN',
)
install_subdir('include/furl', install_dir: get_option('includedir'))

furl_la_dep = declare_dependency(
  link_with: furl_la_lib, include_directories: furl_la_include, dependencies: furl_dep)
furl_la_private_dep = declare_dependency(
  link_with: furl_la_kernels, include_directories: furl_la_private_include,
  dependencies: [furl_la_dep, fmt_dep])
