# libfurl_parsec: PaRSEC's C interface. Nothing in libfurl knows of it.
parsec_args = mpi_dep.found() ? [] : ['-DFURL_NO_MPI']
parsec_include = include_directories('include')

furl_parsec_lib = shared_library('furl_parsec',
  'block_cyclic.cpp',
  'buffers.cpp',
  'context.cpp',
  'data.cpp',
  'datatypes.cpp',
  'layout.cpp',
  'matrix_datatypes.cpp',
  'objects.cpp',
  'regions.cpp',
  'run.cpp',
  'shapes.cpp',
  'taskpool.cpp',
  'tiled_matrix.cpp',
  'utilities.cpp',
  mpi_dep.found() ? 'with_mpi.cpp' : 'without_mpi.cpp',
  include_directories: parsec_include,
  dependencies: [furl_private_dep, mpi_dep],
  cpp_args: parsec_args + cpp.get_supported_arguments('-fno-semantic-interposition'),
  link_args: export_args['furl_parsec'],
  link_depends: export_script['furl_parsec'],
  kwargs: installed_library,
)
# In a folder of their own, so that they hide no PaRSEC under the same prefix.
install_subdir('include', install_dir: get_option('includedir') / 'furl' / 'compat',
  strip_directory: true)

furl_parsec_dep = declare_dependency(link_with: furl_parsec_lib,
  include_directories: parsec_include, compile_args: parsec_args, dependencies: [furl_dep, mpi_dep])
