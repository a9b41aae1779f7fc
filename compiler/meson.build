compiler_include = include_directories('.')
subdir('syntax')
subdir('analysis')

# What `furlc build` adds to its command, so that a program may call MPI and the BLAS.
build_flags = []
build_libraries = []
pkg_config = find_program('pkg-config')
foreach package : ['lapacke', 'openblas']
  build_flags += run_command(pkg_config, '--cflags', package, check: false).stdout().split()
  build_libraries += run_command(pkg_config, '--libs', package, check: false).stdout().split()
endforeach
mpi_wrapper = find_program('mpicc', required: false)
if mpi_dep.found() and mpi_wrapper.found()
  build_flags += '-DOMPI_SKIP_MPICXX'
  build_flags += run_command(mpi_wrapper, '--showme:compile', check: false).stdout().split()
  build_libraries += run_command(mpi_wrapper, '--showme:link', check: false).stdout().split()
endif
if not mpi_dep.found()
  build_flags += '-DFURL_NO_MPI'
endif
if get_option('b_sanitize') != 'none'
  build_flags += '-fsanitize=' + get_option('b_sanitize')
endif

nvcc = ''
if cuda_dep.found()
  nvcc = find_program(meson.get_compiler('cuda').cmd_array()[-1]).full_path()
endif

subdir('clang')

build_config = configure_file(input: 'driver/build_config.hpp.in', output: 'build_config.hpp',
  configuration: {
    'version': meson.project_version(),
    'cxx': cpp.cmd_array()[-1],
    'nvcc': nvcc,
    'flags': ' '.join(build_flags),
    'libraries': ' '.join(build_libraries),
    'include_folder': prefix_from['bindir'] / get_option('includedir'),
    'library_folder': prefix_from['bindir'] / get_option('libdir'),
    'has_mpi': mpi_dep.found().to_string(),
    'has_clang': has_clang.to_string(),
  })
# Not in furlc itself, which is installed as it is and must not refer to the sources.
configure_file(input: 'driver/source_tree.txt.in', output: 'source_tree.txt',
  configuration: {'source_tree': meson.project_source_root()})

subdir('infer')
subdir('loops')
subdir('proof')
subdir('emit')
subdir('driver')

furlc = executable('furlc', driver_sources, emit_sources, furlc_reader_paths,
  dependencies: [isl_dep, cpp_reader_dep, infer_dep, loops_dep, proof_dep, cxxopts_dep],
  # Its time goes into isl, and everything else in the build waits for it.
  override_options: ['optimization=0'],
  install: true,
)

# The sanitized builds borrow the main one's.
jdf_compiler = furlc
jdf_compiler_changes = []
if get_option('furlc') != ''
  jdf_compiler = find_program(get_option('furlc'))
  jdf_compiler_changes = custom_target(input: get_option('furlc'), output: 'borrowed-furlc.stamp',
    command: ['touch', '@OUTPUT@'])
endif

# jdf.process('F.jdf') gives F.jdf.hpp and F.jdf.cpp.
jdf = generator(jdf_compiler,
  depends: jdf_compiler_changes,
  output: ['@PLAINNAME@.hpp', '@PLAINNAME@.cpp'],
  arguments: ['@INPUT@', '-o', '@BUILD_DIR@/@PLAINNAME@'],
)

# The same for a graph that has kernels of its own, with F.jdf.cu for nvcc. Its target needs
# furl_cuda_dep, and `link_language: 'cpp'` to share libfurl's libcudart.
cuda_jdf = jdf
if cuda_dep.found()
  cuda_jdf = generator(jdf_compiler,
    output: ['@PLAINNAME@.hpp', '@PLAINNAME@.cu'],
    arguments: ['@INPUT@', '--cu', '-o', '@BUILD_DIR@/@PLAINNAME@'],
    # Meson 1.0 does not track the headers that nvcc reads. When they change, so does libfurl.
    depends: [furl_lib, jdf_compiler_changes],
  )
endif

# from_loops.process('F.cpp') derives F.jdf from the function F, and gives F.jdf.hpp and F.jdf.cpp.
# It works where has_clang is true. `extra_args` may hold '--function', and '--' with C++ flags.
from_loops = generator(find_program('derive-and-compile'),
  depends: get_option('furlc') == '' ? furlc : jdf_compiler_changes,
  output: ['@BASENAME@.jdf.hpp', '@BASENAME@.jdf.cpp'],
  arguments: [jdf_compiler.full_path(), '@INPUT@', '@BUILD_DIR@/@BASENAME@.jdf', '@EXTRA_ARGS@'],
)
