scalapack_dep = dependency(mpi_dep.found() ? 'scalapack-openmpi' : '', required: false)
openmp_dep = dependency('openmp', required: false)
starpu_dep = dependency('starpu-1.4', 'starpu-1.3', required: false, include_type: 'system')
tbb_dep = dependency('tbb', version: '>=2021', required: false, include_type: 'system')
lapack_deps = [dependency('lapacke'), dependency('openblas')]

furl_bench_needs = declare_dependency(include_directories: '.',
  dependencies: [furl_dep.partial_dependency(compile_args: true, includes: true), fmt_dep])

# All that is not timed, which the peers' programs and the tests share.
furl_bench_lib = static_library('furl_bench',
  'command_line.cpp', 'contest.cpp', 'metg.cpp', 'peers/dplasma.cpp', 'probes.cpp', 'report.cpp',
  'search.cpp', 'shapes.cpp', 'suites/compare.cpp', 'suites/dense.cpp', 'suites/granularity.cpp',
  'suites/drop_in.cpp', 'suites/insertion.cpp',
  'suites/runtimes.cpp', 'suites/sizes.cpp', 'suites/solvers.cpp', 'suites/tasks.cpp', 'svg.cpp',
  dependencies: [furl_bench_needs, dependency('nlohmann_json')],
  override_options: ['optimization=0'],
)
furl_bench_dep = declare_dependency(link_with: furl_bench_lib, dependencies: furl_bench_needs)

# A program for each runtime, so that none of them is loaded into Furl's probes.
furl_bench_peers = []
foreach name, peer : {
  'openmp': [openmp_dep, [], []],
  'scalapack': [scalapack_dep, [], [mpi_dep]],
  'starpu': [starpu_dep, ['problem.cpp'], [furl_la_dep, lapack_deps]],
  'tbb': [tbb_dep, [], [furl_dep]],
}
  if peer[0].found()
    furl_bench_peers += executable('furl-bench-' + name, 'peers' / name + '.cpp', peer[1],
      dependencies: [furl_bench_dep, threads_dep, peer[0], peer[2]], kwargs: installed_program)
  endif
endforeach

subdir('loops')

furl_bench_exe = executable('furl-bench',
  'core_limits.cpp', 'factorisations.cpp', 'furl_shapes.cpp', 'main.cpp', 'peers/lapack.cpp',
  'discovery.cpp', 'inserted_factorisations.cpp', 'inserted_shapes.cpp', 'pretended_network.cpp',
  'pretended_rank.cpp', 'problem.cpp', 'roster.cpp', 'run_probe.cpp',
  mpi_dep.found() ? 'bare_messages.cpp' : [], scalapack_dep.found() ? 'scalapack_factor.cpp' : [],
  jdf.process('graphs/chain.jdf', 'graphs/cholesky_shape.jdf', 'graphs/exchange.jdf',
              'graphs/independent.jdf', 'graphs/qr_shape.jdf', 'graphs/stencil.jdf',
              'graphs/tree.jdf'),
  # The FMA limit needs its products and sums fused.
  cpp_args: ['-ffp-contract=fast', '-DHAS_MPI=@0@'.format(mpi_dep.found()),
             '-DHAS_SCALAPACK=@0@'.format(scalapack_dep.found())],
  dependencies: [furl_bench_dep, furl_private_dep, furl_la_dep, cxxopts_dep, mpi_dep, scalapack_dep,
                 lapack_deps, dependency('dl'), bench_loops_dep],
  link_depends: [furl_bench_peers, scalapack_dep.found() ? furl_scalapack_lib : []],
  kwargs: installed_program,
)
