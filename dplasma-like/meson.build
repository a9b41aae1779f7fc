blas_deps = [dependency('openblas', include_type: 'system'),
             dependency('lapacke', include_type: 'system')]
furl_la_include = include_directories('include')
furl_la_private_include = include_directories('.')

furl_la_modules = []
if cuda_dep.found()
  # Meson's own rule for .cu files does not see the headers that they include. The PTX serves every
  # GPU of CUDA 13, and the code for sm_90 spares an H100 from compiling it.
  nvcc = generator(find_program(meson.get_compiler('cuda').cmd_array()[-1]),
    output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
    arguments: ['-c', '@INPUT@', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@', '-std=c++20', '-O2',
                '-ccbin', cpp.cmd_array()[-1], '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra',
                '-gencode=arch=compute_90,code=sm_90', '-gencode=arch=compute_75,code=compute_75',
                '-I' + meson.current_source_dir(),
                '-I' + meson.project_source_root() / 'runtime' / 'include']
               + (get_option('werror') ? ['--Werror=all-warnings'] : []))

  subdir('cuda')
  # Loaded by the first CUDA body, so that libfurl_la works where CUDA's libraries are absent.
  furl_la_modules += shared_library('furl_la_cuda',
    la_cuda_sources,
    nvcc.process(la_cuda_kernels),
    include_directories: [furl_include, furl_la_include],
    dependencies: [cuda_dep, cuda_math_dep],
    gnu_symbol_visibility: 'hidden',
    link_args: export_args['furl_la_cuda'],
    link_depends: export_script['furl_la_cuda'],
    install: true,
  )
endif

la_sources = files('algorithms/arguments.cpp', 'c/solvers.cpp')
subdir('kernels')
subdir('tuning')
la_graphs = []
foreach family : ['auxiliary', 'blas', 'cholesky', 'lu', 'mixed', 'qr']
  subdir('algorithms' / family)
endforeach

furl_la_lib = shared_library('furl_la',
  la_sources,
  'io/line_reader.cpp',
  'io/output_file.cpp',
  'io/parser.cpp',
  'io/reader.cpp',
  'io/words.cpp',
  'io/writer.cpp',
  jdf.process(la_graphs),
  include_directories: furl_la_include,
  dependencies: [furl_dep, fmt_dep, blas_deps, dependency('nlohmann_json')],
  link_args: export_args['furl_la'],
  link_depends: [furl_la_modules, export_script['furl_la']],
  cpp_args: cpp.get_supported_arguments('-fno-semantic-interposition'),
  kwargs: installed_library,
)
install_subdir('include/furl', install_dir: get_option('includedir'))

furl_la_dep = declare_dependency(
  link_with: furl_la_lib, include_directories: furl_la_include, dependencies: furl_dep)
furl_la_private_dep = declare_dependency(
  include_directories: furl_la_private_include,
  dependencies: [furl_la_dep, fmt_dep])

subdir('drop_in')
drop_in_library = installed_library + {
  'gnu_symbol_visibility': 'inlineshidden',
  'link_args': export_args['drop_in'],
  'link_depends': export_script['drop_in'],
}
subdir('lapack')
furl_lapack_lib = shared_library('furl_lapack', lapack_sources,
  dependencies: drop_in_dep, kwargs: drop_in_library)
if mpi_dep.found()
  subdir('scalapack')
  # It links no ScaLAPACK: it finds the program's own when it is called.
  furl_scalapack_lib = shared_library('furl_scalapack', scalapack_sources,
    dependencies: [drop_in_dep, mpi_dep], kwargs: drop_in_library)
endif
