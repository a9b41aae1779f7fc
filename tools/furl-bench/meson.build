scalapack_dep = dependency(mpi_dep.found() ? 'scalapack-openmpi' : '', required: false)

furl_bench_exe = executable('furl-bench',
  'contest.cpp', 'factorisations.cpp', 'furl_shapes.cpp', 'main.cpp', 'openmp_shapes.cpp',
  'pretended_rank.cpp', 'problem.cpp', 'suites.cpp', scalapack_dep.found() ? 'scalapack.cpp' : [],
  jdf.process('graphs/chain.jdf', 'graphs/cholesky_shape.jdf', 'graphs/independent.jdf',
              'graphs/stencil.jdf'),
  cpp_args: ['-DHAS_MPI=@0@'.format(mpi_dep.found()),
             '-DHAS_SCALAPACK=@0@'.format(scalapack_dep.found())],
  dependencies: [furl_private_dep, furl_la_dep, cxxopts_dep, mpi_dep, scalapack_dep,
                 dependency('openmp'), dependency('lapacke'), dependency('openblas'),
                 dependency('nlohmann_json')],
  install: true,
)
